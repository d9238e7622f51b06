// C++: toml++ parses a document and prints it as TOML and YAML; UTF-8 decoding, trees of maps, streams.
#define TOML_EXCEPTIONS 0
#include <sstream>
#include <toml++/toml.h>
#include "workload.h"

static std::string document(int servers) {
    std::ostringstream text;
    for (int i = 0; i < servers; i++) {
        uint32_t id = next_random();
        text << "# Server " << i << "\n[site" << id % 61 << ".\"host " << i << "\"]\n"
             << "name = \"caf\\u00e9 " << id << " délai\\t\"\nports = [" << id % 65536 << ", 0xbe_ef, -1_000]\n"
             << "load = " << id % 997 << ".25\nstarted = 20" << 10 + id % 20 << "-05-27T07:32:00Z\n"
             << "limits = { files.open = " << id % 4096 << ", strict = true }\nnote = '''\nfirst line\nsecond line'''\n";
    }
    return text.str();
}

int main(int argc, char **argv) {
    std::string text = document(3000);
    for (int round = rounds_from(argc, argv, 12); round > 0; round--) {
        toml::parse_result parsed = toml::parse(text);
        if (!parsed) abort();
        std::ostringstream printed;
        printed << parsed.table() << toml::yaml_formatter(parsed.table());
        std::string result = printed.str();
        mix_bytes(result.data(), result.size());
    }
    return report();
}
