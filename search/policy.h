// A path that outside programs include.
#pragma once

#include "policy/policy.h"
