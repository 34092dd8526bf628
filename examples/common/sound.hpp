// Sound files, block by block, as tensors of frames x channels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <sndfile.hh>
#include <string>
#include <weft/weft.hpp>

// Mono or stereo, with full scale at 1. Opening checks every sample, so a bad file is found before any output.
class SoundReader {
 public:
  explicit SoundReader(const std::string& path);

  [[nodiscard]] std::ptrdiff_t frames() const { return frames_; }
  [[nodiscard]] int channels() const { return file_.channels(); }
  [[nodiscard]] int rate() const { return file_.samplerate(); }

  // Fills a dense block with the next frames.
  void read(weft::View<float, 2> block);

 private:
  std::string path_;
  SndfileHandle file_;
  std::ptrdiff_t frames_ = 0;
};

// Writes a 16-bit WAV, and refuses at once a length that the format cannot hold.
class SoundWriter {
 public:
  SoundWriter(const std::string& path, std::ptrdiff_t frames, int channels, int rate);

  // Appends dense, interleaved samples.
  void write(const std::int16_t* samples, std::ptrdiff_t count);

 private:
  std::string path_;
  SndfileHandle file_;
};
