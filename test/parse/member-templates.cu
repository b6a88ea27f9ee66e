// nvcc takes a member template's call with no `template` keyword, and the call is followed.
// RUN: %verify %s --checks=-*,cuda-kernel-bounds

#include <cooperative_groups.h>

template <class T> struct Tile {
  T *data;
  int size;
  template <int Step> __device__ int advance(int offset) const { return offset + Step; }
  template <int Step> static __device__ int twice() { return 2 * Step; }
};
struct Plain {
  int advance;
};

template <class T> __global__ void walk(Tile<T> tile, Plain plain) {
  __shared__ T row[64];
  int offset = tile.advance<32>(threadIdx.x) + (&tile)->advance<0>(0) + tile.template advance<0>(0);
  if (plain.advance < 3 && tile.size > (offset))
    tile.data[0] = 0;
  row[offset + Tile<T>::twice<1>()] = 0; // error: cuda-kernel-bounds
}
void launch(Tile<float> tile) { walk<<<1, 32>>>(tile, {}); }

__global__ void inCluster(unsigned *out) { *out = cooperative_groups::this_cluster().block_rank(); }
