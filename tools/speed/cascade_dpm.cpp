// Times OpenCV's cascade DPM, which has no Python binding.
// Usage: cascade_dpm MODEL WIDTH HEIGHT < raw BGR frames. Prints CPU seconds and detections.
#include <cstdio>
#include <ctime>
#include <opencv2/dpm.hpp>
#include <string>

int main(int count, char** arguments) {
  if (count != 4) return 2;
  cv::setNumThreads(1);
  const auto detector = cv::dpm::DPMDetector::create({arguments[1]});
  std::clock_t ticks = 0;
  std::size_t found = 0;
  while (true) {
    cv::Mat frame(std::stoi(arguments[3]), std::stoi(arguments[2]), CV_8UC3);
    if (std::fread(frame.data, 3, frame.total(), stdin) != frame.total()) break;
    std::vector<cv::dpm::DPMDetector::ObjectDetection> people;
    const std::clock_t start = std::clock();
    detector->detect(frame, people);
    ticks += std::clock() - start;
    found += people.size();
  }
  std::printf("%f %zu\n", double(ticks) / CLOCKS_PER_SEC, found);
}
