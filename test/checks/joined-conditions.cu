// A path learns of both sides of a range of cases, and of conditions that `&` or `|` join.
// RUN: %verify %s

__global__ void stage(float *out, int count) {
  extern __shared__ float staged[];
  for (int i = 0; i < 2 * count; ++i)
    out[i] = staged[i] = 1;
}

__global__ void clear(float *out) {}

void inRange(float *out, int count, int batch) {
  switch (count) {
  case 1 ... 4:
    stage<<<1, 1, 8 * sizeof(float)>>>(out + batch * count, count);
    break;
  case 5 ... 8:
    clear<<<1, count * 256>>>(out); // error: cuda-launch-config
  }
}

void both(float *out, int count) {
  if ((count >= 1) & (count <= 4))
    clear<<<1, count * 256>>>(out);
  if ((count >= 5) & (count <= 8))
    clear<<<1, count * 256>>>(out); // error: cuda-launch-config
}

void neither(float *out, int count) {
  if ((count < 5) | (count > 8))
    return;
  clear<<<1, count * 256>>>(out); // error: cuda-launch-config
}
