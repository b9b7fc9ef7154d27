#pragma once

#include <sys/mman.h>

#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <vector>

namespace drop7 {

// Starts on a cache line, so that no load of a whole vector straddles two.
template <class Number>
using AlignedVector = std::vector<Number, boost::alignment::aligned_allocator<Number, 64>>;

// Zeroed numbers on huge pages where the system has them: rows are read in no order, and small
// pages would miss the address cache on most.
template <class Number>
class LargeArray {
 public:
  explicit LargeArray(std::size_t count) : count_(count) {
    constexpr std::size_t kHugePage = std::size_t{2} << 20;
    const std::size_t bytes = (count * sizeof(Number) / kHugePage + 1) * kHugePage;
    numbers_.reset(static_cast<Number*>(std::aligned_alloc(kHugePage, bytes)));
    if (!numbers_) throw std::bad_alloc();
    madvise(numbers_.get(), bytes, MADV_HUGEPAGE);  // only advice, so a refusal is no fault
    std::memset(numbers_.get(), 0, bytes);
  }

  std::span<Number> span() { return {numbers_.get(), count_}; }
  std::span<const Number> span() const { return {numbers_.get(), count_}; }

 private:
  struct Free {
    void operator()(Number* numbers) const { std::free(numbers); }
  };
  std::unique_ptr<Number, Free> numbers_;
  std::size_t count_;
};

}  // namespace drop7
