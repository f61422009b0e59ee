// The usual C++ answer: the standard library's Mersenne Twister, one dart at a time.
#include <cstdint>
#include <random>

extern "C" int64_t mt19937_hits(int64_t samples) {
    std::mt19937_64 generator(2017);
    std::uniform_real_distribution<double> uniform(0, 1);
    int64_t hits = 0;
    for (int64_t dart = 0; dart < samples; dart++) {
        double x = uniform(generator), y = uniform(generator);
        hits += x * x + y * y <= 1;
    }
    return hits;
}
