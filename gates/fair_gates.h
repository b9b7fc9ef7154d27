#pragma once

#include "gates/suite.h"

namespace drop7 {

GateSuite fair_suite();

}  // namespace drop7
