#pragma once

#include "base/pages/page.h"
#include "base/text/document.h"

namespace drop7 {

// One file, whose script draws `data` with the board (see web/client/offline.ts).
std::string offline_page(const Page& page, const Node& data);

}  // namespace drop7
