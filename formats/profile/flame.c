/*
 * Each frame is a nested <svg>, which clips its label, and has its place in percent. So the picture
 * fits any window, and is whole where scripts do not run, as in an <img>.
 */
#include "formats/profile/flame.h"

#include "formats/profile/visible.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    ROW = 18,
    TOP = 56,
    LEVELS_MAX = 2000,
    NARROWEST = 20000 /* A frame is drawn if it has at least one part in this many. */
};

static const char STYLE[] =
    "<style>\n"
    "text{font:12px sans-serif;fill:#1a1a1a;white-space:pre}\n"
    "#title{font-size:16px;font-weight:bold}#note{fill:#555}\n"
    "#frames svg{cursor:pointer}#frames rect{stroke:#fff;stroke-width:1}\n"
    "#frames svg:hover rect{stroke:#000}.above{opacity:.55}.found rect{fill:#c9a0f5}\n"
    "input{font:12px sans-serif;width:100%;box-sizing:border-box}\n"
    "</style>\n";

static const char SCRIPT[] =
    "<script><![CDATA[\n"
    "const note = document.getElementById('note'), box = document.getElementById('search');\n"
    "const usual = note.textContent, slack = 1e-6;\n"
    "const frames = [...document.querySelectorAll('#frames svg')].map(element => {\n"
    "  const [x, y, width] = ['x', 'y', 'width'].map(key => "
    "parseFloat(element.getAttribute(key)));\n"
    "  const name = element.querySelector('text').textContent.toLowerCase();\n"
    "  return {element, x, y, width, name};\n"
    "});\n"
    "function zoom(to) {\n"
    "  for (const {element, x, y, width} of frames) {\n"
    "    const above = y < to.y, scale = 100 / to.width;\n"
    "    const overlaps = x + width > to.x + slack && x < to.x + to.width - slack;\n"
    "    element.style.display = overlaps ? '' : 'none';\n"
    "    element.classList.toggle('above', above);\n"
    "    element.setAttribute('x', (above ? 0 : (x - to.x) * scale) + '%');\n"
    "    element.setAttribute('width', (above ? 100 : width * scale) + '%');\n"
    "  }\n"
    "}\n"
    "function search() {\n"
    "  const wanted = box.value.toLowerCase();\n"
    "  let share = 0, covered = 0;\n"
    "  for (const {element, x, width, name} of frames) {\n"
    "    const found = wanted !== '' && name.includes(wanted);\n"
    "    element.classList.toggle('found', found);\n"
    "    if (found && x > covered - slack) { share += width; covered = x + width; }\n"
    "  }\n"
    "  note.textContent = wanted ? `${share.toFixed(1)}% is in frames that match` : usual;\n"
    "}\n"
    "for (const frame of frames) {\n"
    "  frame.element.onclick = () => zoom(frame);\n"
    "  frame.element.onmouseenter = () => note.textContent = "
    "frame.element.firstChild.textContent;\n"
    "}\n"
    "document.getElementById('frames').onmouseleave = box.oninput = search;\n"
    "onkeydown = ({key}) => { if (key === 'Escape') { box.value = ''; search(); zoom(frames[0]); } "
    "};\n"
    "box.parentNode.style.display = '';\n"
    "]]></script>\n";

static void write_string(struct zc_outlet out, const char *string)
{
    out.write(out.context, string, strlen(string));
}

static void write_as_xml(void *context, const void *bytes, size_t size)
{
    const struct zc_outlet *out = context;
    const char *plain = bytes, *end = plain + size;
    for (const char *at = plain; at < end; at++) {
        if (*at != '&' && *at != '<' && *at != '>')
            continue;
        out->write(out->context, plain, (size_t)(at - plain));
        write_string(*out, *at == '&' ? "&amp;" : *at == '<' ? "&lt;" : "&gt;");
        plain = at + 1;
    }
    out->write(out->context, plain, (size_t)(end - plain));
}

static void write_text(struct zc_outlet out, struct zc_text text)
{
    zc_write_visible((struct zc_outlet){write_as_xml, &out}, text);
}

static void write_heading(struct zc_outlet out, const struct zc_flame *style, uint32_t depth)
{
    zc_write_formatted(out,
                       "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                       "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"100%%\" height=\"%u\" "
                       "style=\"background:#fff\">\n<title>",
                       TOP + ROW * ((unsigned)zc_min(depth, LEVELS_MAX) + 2));
    write_text(out, style->title);
    zc_write_formatted(out, "</title>\n%s<text id=\"title\" x=\"1%%\" y=\"24\">", STYLE);
    write_text(out, style->title);
    write_string(out, "</text>\n<text id=\"note\" x=\"1%\" y=\"45\">"
                      "Callers are above. Click a frame to zoom in; Esc goes back.");
    if (depth > LEVELS_MAX)
        zc_write_formatted(out, " Only %d of %u levels are drawn.", LEVELS_MAX, (unsigned)depth);
    write_string(out, "</text>\n<foreignObject x=\"79%\" y=\"7\" width=\"20%\" height=\"26\" "
                      "style=\"display:none\"><input xmlns=\"http://www.w3.org/1999/xhtml\" "
                      "id=\"search\" type=\"search\" placeholder=\"Search\"/></foreignObject>\n"
                      "<svg x=\"1%\" width=\"98%\"><g id=\"frames\">\n");
}

static void write_frame(struct zc_outlet out, const struct zc_tree *tree,
                        const struct zc_flame *style, const struct zc_tree_node *node,
                        uint64_t left)
{
    double all = (double)zc_max(zc_tree_node(tree, ZC_TREE_ROOT)->total, 1);
    double share = node->depth ? 100 * (double)node->total / all : 100;
    struct zc_tree_function function = zc_tree_function(tree, node->function);
    char total[64], self[64];
    style->show(total, sizeof total, node->total);
    style->show(self, sizeof self, node->self);

    zc_write_formatted(out, "<svg x=\"%.7f%%\" y=\"%u\" width=\"%.7f%%\" height=\"%d\"><title>",
                       100 * (double)left / all, TOP + ROW * (unsigned)node->depth, share, ROW);
    write_text(out, function.name);
    zc_write_formatted(out, ": %s (%.2f%%), self %s%s", total, share, self,
                       function.file.size ? ", at " : "");
    write_text(out, function.file);
    if (function.file.size && function.line)
        zc_write_formatted(out, ":%u", (unsigned)function.line);

    /* A function has the same warm colour wherever it is. */
    unsigned hash = (unsigned)XXH3_64bits(function.name.data, function.name.size);
    zc_write_formatted(out,
                       "</title><rect width=\"100%%\" height=\"100%%\" fill=\"#%02x%02x%02x\"/>"
                       "<text x=\"4\" y=\"13\">",
                       235 + (hash >> 8) % 21, 140 + hash % 85, 80 + (hash >> 16) % 40);
    write_text(out, function.name);
    write_string(out, "</text></svg>\n");
}

bool zc_flame_write(struct zc_outlet out, const struct zc_tree *tree, const struct zc_flame *style)
{
    struct zc_tree_walk walk;
    uint64_t least = zc_max(zc_tree_node(tree, ZC_TREE_ROOT)->total / NARROWEST, 1);
    if (!zc_tree_walk(&walk, tree, ZC_TREE_BY_NAME, least))
        return false;
    uint32_t depth = 0;
    for (uint32_t i = 0; i < walk.count; i++)
        depth = (uint32_t)zc_max(depth, zc_tree_node(tree, walk.nodes[i])->depth);
    write_heading(out, style, depth);

    uint64_t next_left[LEVELS_MAX + 2] = {0}; /* Where the next frame of each level goes. */
    for (uint32_t i = 0; i < walk.count; i++) {
        const struct zc_tree_node *node = zc_tree_node(tree, walk.nodes[i]);
        if (node->depth > LEVELS_MAX)
            continue;
        write_frame(out, tree, style, node, next_left[node->depth]);
        next_left[node->depth + 1] = next_left[node->depth];
        next_left[node->depth] += node->total;
    }
    write_string(out, "</g></svg>\n");
    write_string(out, SCRIPT);
    write_string(out, "</svg>\n");
    zc_tree_walk_free(&walk);
    return true;
}
