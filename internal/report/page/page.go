// Package page makes self-contained HTML pages that share one look. A page
// loads nothing, and its content security policy holds it to that.
package page

import (
	"bytes"
	"embed"
	"html/template"
	"io/fs"
)

//go:embed page.html page.css
var shell embed.FS

// Render returns a page. Its assets are body.html, which is executed with
// data, style.css, and any scripts. They are parsed here, so that a process which
// makes no page pays nothing for them.
func Render(assets fs.FS, title string, data any) ([]byte, error) {
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"sharedStyle": func() (template.CSS, error) { return read[template.CSS](shell, "page.css") },
		"style":       func() (template.CSS, error) { return read[template.CSS](assets, "style.css") },
		"script":      func() (template.JS, error) { return read[template.JS](assets, "*.js") },
	}).ParseFS(shell, "page.html")
	if err == nil {
		t, err = t.ParseFS(assets, "body.html")
	}
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = t.Execute(&page, map[string]any{"Title": title, "Data": data})
	return page.Bytes(), err
}

// read joins the assets that match a pattern, in the order of their names.
func read[T ~string](assets fs.FS, pattern string) (text T, err error) {
	names, err := fs.Glob(assets, pattern)
	for _, name := range names {
		data, err := fs.ReadFile(assets, name)
		if err != nil {
			return "", err
		}
		text += T(data)
	}
	return text, err
}
