// A path that outside programs include.
#pragma once

#include "search/reference/search.h"
