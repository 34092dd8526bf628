// Sound files, block by block, as tensors of frames x channels.
#pragma once

#include <cstddef>
#include <sndfile.hh>
#include <string>
#include <weft/weft.hpp>

// Any channels, with full scale at 1. Opening checks every sample, so a bad file is found before any output.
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

// Writes a WAV of 16 or 24 bits, and refuses at once a length that the format cannot hold.
class SoundWriter {
 public:
  SoundWriter(const std::string& path, std::ptrdiff_t frames, int channels, int rate, int bits = 16);

  // Appends dense, interleaved samples of the file's size.
  void write(const void* samples, std::ptrdiff_t frames);

 private:
  std::string path_;
  std::ptrdiff_t frame_bytes_;
  SndfileHandle file_;
};
