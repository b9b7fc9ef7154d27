// Apart from the other statistics, because Boost is slow to compile.

#include <boost/math/distributions/students_t.hpp>

#include "stats/statistics.h"

namespace drop7 {

double student_t_quantile(double alpha, std::size_t degrees_of_freedom) {
  const boost::math::students_t distribution(static_cast<double>(degrees_of_freedom));
  return quantile(complement(distribution, alpha));
}

}  // namespace drop7
