#include <cstdio>

double mean_lead(const char* candidate, const char* reference);

int main() {
  std::printf("value-direct leads fair-d1 by %.0f points\n", mean_lead("value-direct", "fair-d1"));
}
