#include "sound.hpp"

#include "files.hpp"

using namespace weft;

SoundReader::SoundReader(const std::string& path) : path_(path) {
  input_size(path);
  file_ = SndfileHandle(path);
  if (file_.error() != 0) fail(path, std::string("cannot be read as sound: ") + file_.strError());
  if (channels() > 2) fail(path, "has " + std::to_string(channels()) + " channels; only mono and stereo are read");

  Tensor<float> chunk(1 << 14);
  while (const sf_count_t count = file_.read(chunk.data(), chunk.size())) {
    if (!all_of(abs(chunk.slice(range(0, count))) <= 65536.F)) {
      fail(path, "holds a sample that is not a number, or is more than 65536 times full scale");
    }
    frames_ += count / channels();
  }
  if (file_.error() != 0) fail(path, std::string("damaged or cut short: ") + file_.strError());
  if (frames_ == 0) fail(path, "holds no samples");
  file_ = SndfileHandle(path);
}

void SoundReader::read(View<float, 2> block) {
  if (file_.read(block.data(), block.size()) != block.size()) fail(path_, "cannot be read to its end");
}

SoundWriter::SoundWriter(const std::string& path, std::ptrdiff_t frames, int channels, int rate) : path_(path) {
  if (frames * channels > 2'000'000'000) fail(path, "the result would pass a WAV file's limit of 4 GB");
  file_ = SndfileHandle(path, SFM_WRITE, SF_FORMAT_WAV | SF_FORMAT_PCM_16, channels, rate);
  if (file_.error() != 0) fail(path, file_.strError());
}

void SoundWriter::write(const std::int16_t* samples, std::ptrdiff_t count) {
  if (file_.write(samples, count) != count) fail(path_, file_.strError());
}
