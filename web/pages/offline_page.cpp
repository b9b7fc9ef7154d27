#include "base/files/embedded.h"
#include "web/pages/pages.h"

namespace drop7 {

DROP7_EMBED_FILE(offline_script, DROP7_BUNDLE ".js")
DROP7_EMBED_FILE(offline_style, DROP7_BUNDLE ".css")

std::string offline_page(const Page& page, const Node& data) {
  return page_file(page, {text_of(offline_style()), text_of(offline_script()), to_json_line(data)});
}

}  // namespace drop7
