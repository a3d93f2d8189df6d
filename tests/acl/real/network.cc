// A small image classifier on the real Arm Compute Library.
// Usage: network TABLE [off|rapid|normal] [random|zeros] [INFERENCES] [SIDE]
// It loads the table, or with a tuning mode adds to it, runs one inference on a picture of 224x224 unless told
// otherwise, and prints the output tensor's bits.

#include "arm_compute/runtime/CL/CLScheduler.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/CLTuner.h"
#include "arm_compute/runtime/CL/functions/CLActivationLayer.h"
#include "arm_compute/runtime/CL/functions/CLConvolutionLayer.h"
#include "arm_compute/runtime/CL/functions/CLDepthwiseConvolutionLayer.h"
#include "arm_compute/runtime/CL/functions/CLFullyConnectedLayer.h"
#include "arm_compute/runtime/CL/functions/CLPoolingLayer.h"
#include "arm_compute/runtime/CL/functions/CLSoftmaxLayer.h"

#include <cmath>
#include <cstdio>
#include <deque>
#include <fstream>
#include <random>
#include <string>

using namespace arm_compute;

namespace {

class Network {
public:
    explicit Network(unsigned side) : m_last(&constant({3, side, side}, 1)) {}

    void convolve(unsigned size, unsigned channels, unsigned stride)
    {
        const auto depth = static_cast<unsigned>(m_last->info()->dimension(0));
        CLTensor& weights = constant({depth, size, size, channels}, std::sqrt(6.0F / float(depth * size * size)));
        CLTensor& bias = constant({channels}, 0.1F);
        CLTensor* input = m_last;
        add<CLConvolutionLayer>().configure(input, &weights, &bias, next(channels, stride),
                                            PadStrideInfo(stride, stride, size / 2, size / 2), WeightsInfo(),
                                            Size2D(1, 1), relu());
    }

    void convolveEachChannel(unsigned stride)
    {
        const auto depth = static_cast<unsigned>(m_last->info()->dimension(0));
        CLTensor& weights = constant({depth, 3, 3}, 0.8F);
        CLTensor& bias = constant({depth}, 0.1F);
        CLTensor* input = m_last;
        add<CLDepthwiseConvolutionLayer>().configure(input, &weights, &bias, next(depth, stride),
                                                     PadStrideInfo(stride, stride, 1, 1));
    }

    void activate() { add<CLActivationLayer>().configure(m_last, nullptr, relu()); }

    void classify(unsigned classes)
    {
        const auto depth = static_cast<unsigned>(m_last->info()->dimension(0));
        CLTensor& pooled = tensor({depth, 1, 1});
        add<CLPoolingLayer>().configure(m_last, &pooled, PoolingLayerInfo(PoolingType::AVG, DataLayout::NHWC));
        CLTensor& weights = constant({depth, classes}, 0.2F);
        CLTensor& scores = tensor({classes});
        add<CLFullyConnectedLayer>().configure(&pooled, &weights, nullptr, &scores);
        m_last = &tensor({classes});
        add<CLSoftmaxLayer>().configure(&scores, m_last);
    }

    void run(bool zeros, int inferences)
    {
        std::mt19937 random(1);
        for (auto& [held, range] : m_tensors) {
            held.allocator()->allocate();
            held.map();
            std::uniform_real_distribution<float> values(-range, range);
            auto* data = reinterpret_cast<float*>(held.buffer());
            for (std::size_t index = 0; index < held.info()->total_size() / sizeof(float); ++index)
                data[index] = zeros || range == 0 ? 0 : values(random);
            held.unmap();
        }
        for (int done = 0; done < inferences; ++done) {
            for (const auto& layer : m_layers)
                layer->run();
        }
        m_last->map();
        for (std::size_t index = 0; index < m_last->info()->dimension(0); ++index)
            std::printf("%a\n", *reinterpret_cast<const float*>(m_last->ptr_to_element(Coordinates(index))));
        m_last->unmap();
    }

private:
    struct Tensor {
        CLTensor held;
        float range = 0; ///< of its random content; 0 for a layer's output
    };

    static ActivationLayerInfo relu() { return {ActivationLayerInfo::ActivationFunction::RELU}; }

    CLTensor& tensor(const TensorShape& shape) { return constant(shape, 0); }

    CLTensor& constant(const TensorShape& shape, float range)
    {
        Tensor& added = m_tensors.emplace_back();
        added.range = range;
        added.held.allocator()->init(TensorInfo(shape, 1, DataType::F32, DataLayout::NHWC));
        return added.held;
    }

    CLTensor* next(unsigned channels, unsigned stride)
    {
        const auto side = static_cast<unsigned>((m_last->info()->dimension(1) + stride - 1) / stride);
        return m_last = &tensor({channels, side, side});
    }

    template <typename Layer>
    Layer& add()
    {
        return static_cast<Layer&>(*m_layers.emplace_back(std::make_unique<Layer>()));
    }

    std::deque<Tensor> m_tensors;
    std::vector<std::unique_ptr<IFunction>> m_layers;
    CLTensor* m_last;
};

} // namespace

int main(int argc, char** argv)
{
    if (argc < 2)
        return 2;
    const std::string mode = argc > 2 ? argv[2] : "off";
    CLTuner tuner(mode != "off");
    tuner.set_tuner_mode(mode == "normal" ? CLTunerMode::NORMAL : CLTunerMode::RAPID);
    if (mode == "off" || std::ifstream(argv[1]))
        tuner.load_from_file(argv[1]);
    CLScheduler::get().default_init(&tuner);

    Network network(argc > 5 ? static_cast<unsigned>(std::stoi(argv[5])) : 224);
    network.convolve(3, 32, 2);
    for (const unsigned channels : {64U, 128U, 256U}) {
        network.convolveEachChannel(channels == 64 ? 1 : 2);
        network.activate();
        network.convolve(1, channels, 1);
    }
    network.classify(10);
    network.run(argc > 3 && argv[3] == std::string("zeros"), argc > 4 ? std::stoi(argv[4]) : 1);
    if (mode != "off")
        tuner.save_to_file(argv[1]);
}
