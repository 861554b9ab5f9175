// Three threads each feed a stream with copies and kernels, and then a graph is replayed. It knows nothing of tracing:
//
//   nvcc streams.cu -o streams && extrae run --with cuda -o streams.html -- ./streams
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

constexpr int kCount = 1 << 22;
constexpr int kBlock = 256;
constexpr int kRounds = 5;
constexpr size_t kBytes = kCount * sizeof(float);

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "streams: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

template <typename Number>
__global__ void add(Number* values, Number amount) {
  values[blockIdx.x * blockDim.x + threadIdx.x] += amount;
}

__global__ void reverse_blocks(float* values) {
  extern __shared__ float tile[];
  float* block = values + blockIdx.x * blockDim.x;
  tile[threadIdx.x] = block[threadIdx.x];
  __syncthreads();
  block[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

void queue_kernels(float* values, cudaStream_t stream) {
  add<<<kCount / kBlock, kBlock, 0, stream>>>(values, 1.0F);
  reverse_blocks<<<kCount / kBlock, kBlock, kBlock * sizeof(float), stream>>>(values);
}

void feed_stream() {
  cudaStream_t stream;
  float* host;
  float* device;
  check(cudaStreamCreate(&stream));
  check(cudaMallocHost(&host, kBytes));
  check(cudaMalloc(&device, kBytes));
  check(cudaMemsetAsync(device, 0, kBytes, stream));
  for (int round = 0; round < kRounds; ++round) {
    queue_kernels(device, stream);
    check(cudaMemcpyAsync(host, device, kBytes, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    host[0] *= 2;
    check(cudaMemcpyAsync(device, host, kBytes, cudaMemcpyHostToDevice, stream));
  }
  check(cudaStreamSynchronize(stream));
  check(cudaFree(device));
  check(cudaFreeHost(host));
  check(cudaStreamDestroy(stream));
}

float replay_graph() {
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  float* device;
  check(cudaStreamCreate(&stream));
  check(cudaMalloc(&device, kBytes));
  check(cudaMemset(device, 0, kBytes));
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  queue_kernels(device, stream);
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&replay, graph));
  for (int round = 0; round < kRounds; ++round) check(cudaGraphLaunch(replay, stream));
  float first = 0;
  check(cudaMemcpy(&first, device, sizeof first, cudaMemcpyDeviceToHost));
  return first;
}

int main() {
  check(cudaSetDevice(0));
  std::vector<std::thread> threads;
  for (int index = 0; index < 3; ++index) threads.emplace_back(feed_stream);
  for (std::thread& thread : threads) thread.join();
  std::printf("%g\n", replay_graph());
}
