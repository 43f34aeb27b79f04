// Has no check. Its launch is refused, with or without a GPU.
__global__ void smooth() {}

int main() {
  smooth<<<0, 32>>>();
  return 0;
}
