// A costly nest of loops makes fewer middle passes, and its ends are still seen.
// RUN: %verify %s
// RUN: %python -c "import sys; sys.exit(int(sys.argv[1]) > 60000)" \
// RUN:   $(cuda-lint --stats %s 2>&1 | grep -oP '\d+(?= steps)')

#include "Inputs/blas.h"

#define TWICE(code) code code

static void work(float *cell, int repeats) {
  for (int repeat = 0; repeat < repeats; ++repeat)
    for (int step = 0; step < 6; ++step) {
      TWICE(TWICE(TWICE(CHECK(cudaMemset(cell, step, sizeof(float)));)))
    }
}

void withinBounds(int rows, int repeats) {
  float *table;
  CHECK(cudaMalloc(&table, rows * 100 * sizeof(float)));
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < 100; ++column) {
      float *spare[3];
      for (int each = 0; each < 3; ++each)
        CHECK(cudaMalloc(&spare[each], sizeof(float)));
      work(table + row * 100 + column, repeats);
      for (int each = 0; each < 3; ++each)
        CHECK(cudaFree(spare[each]));
    }
  CHECK(cudaFree(table));
}

void pastTheLastCell(int repeats) {
  float *table;
  CHECK(cudaMalloc(&table, 100 * 100 * sizeof(float)));
  for (int row = 0; row < 100; ++row)
    for (int column = 0; column < 100; ++column) {
      work(table, repeats);
      CHECK(cudaMemset(table + row * 100 + column, 0, 2 * sizeof(float))); // error: cuda-buffer-size
    }
  CHECK(cudaFree(table));
}
