//! Rust: Markdown to HTML by pulldown-cmark.
use pulldown_cmark::{html::push_html, Options, Parser};
use workloads::{log, mix, rounds};

/// Dresses a line of the log as one of several kinds of block.
fn block((index, line): (usize, &str)) -> String {
    let fields: Vec<_> = line.split('"').collect();
    let (mail, path) = (fields[5], fields[9]);
    match index % 6 {
        0 => format!("## Request {index} of *{mail}*\n\n"),
        1 => format!("Sent **to <{mail}>**, _see [the `page`]({path} \"title\")_ -- ~~or~~ [this][{index}] &amp;\n\"more\"...\n\n"),
        2 => format!("- [x] {path}\n  1. nested ***{mail}***\n  2. <b>raw</b> \\* text\n- [ ] ![image]({path}.png)\n\n"),
        3 => format!("```json\n{line}\n```\n\n[{}]: {path}\n\n", index - 2),
        4 => format!("| To | Path |\n|:--|--:|\n| {mail} | `{path}` |\n\n"),
        _ => format!("> {line}\n> > quoted{path}\n\n---\n\n"),
    }
}

fn main() {
    let text: String = log(1, 6000).lines().enumerate().map(block).collect();
    let mut sum = 1;
    for _ in 0..rounds(80) {
        let mut html = String::new();
        push_html(&mut html, Parser::new_ext(&text, Options::all()));
        sum = mix(sum, html.as_bytes());
    }
    println!("{sum:016x}");
}
