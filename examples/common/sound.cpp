#include "sound.hpp"

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <optional>

#include "files.hpp"

using namespace weft;

namespace {

// A program that writes to a pipe cannot know a size, and puts one near the limit of its field.
bool is_placeholder(long long bytes) {
  const auto is_near = [&](long long limit) { return std::llabs(bytes - limit) < 1 << 25; };
  return is_near(1LL << 31) || is_near(1LL << 32) || bytes > 1LL << 62;
}

// libsndfile logs a size that does not match the file as "label : promised (should be present)". None if no label is
// there.
std::optional<bool> logs_shortfall(const std::string& log, std::initializer_list<std::string> labels) {
  for (const std::string& label : labels) {
    const std::size_t at = log.find("\n" + label + " : ");
    if (at == std::string::npos) continue;
    long long promised = 0;
    long long present = 0;
    const int found = std::sscanf(&log[at + 1 + label.size()], " : %lld (should be %lld)", &promised, &present);
    return found == 2 && promised > present && !is_placeholder(promised);
  }
  return std::nullopt;
}

// libsndfile reads what there is of such a file, and reports no error.
bool is_cut_short(SndfileHandle& file, std::ptrdiff_t frames_read) {
  const int container = file.format() & SF_FORMAT_TYPEMASK;
  if (container == SF_FORMAT_OGG) return frames_read < file.frames();
  if (container == SF_FORMAT_FLAC) return frames_read < file.frames() && file.frames() != SF_COUNT_MAX;

  std::string log(1 << 14, '\0');
  file.command(SFC_GET_LOG_INFO, log.data(), static_cast<int>(log.size()));
  // The size of the sound is the better witness, but it is not checked in these two, and a long log may not reach it.
  if (container != SF_FORMAT_W64 && container != SF_FORMAT_RF64) {
    if (const auto shortfall = logs_shortfall(log, {"data", " SSND", "  Data Size  "})) return *shortfall;
  }
  return logs_shortfall(log, {"RIFF", "RIFX", "FORM", "riff", "  Riff size"}).value_or(false);
}

}  // namespace

SoundReader::SoundReader(const std::string& path) : path_(path) {
  input_size(path);
  file_ = SndfileHandle(path);
  if (file_.error() != 0) fail(path, std::string("cannot be read as sound: ") + file_.strError());

  Tensor<float, 2> chunk(4096, channels());
  while (const sf_count_t count = file_.readf(chunk.data(), chunk.shape()[0])) {
    if (!all_of(abs(chunk.slice(range(0, count))) <= 65536.F)) {
      fail(path, "holds a sample that is not a number, or is more than 65536 times full scale");
    }
    frames_ += count;
  }
  if (file_.error() != 0) fail(path, std::string("damaged or cut short: ") + file_.strError());
  const bool cut_short = is_cut_short(file_, frames_);
  if (frames_ == 0) fail(path, cut_short ? "is cut short, and holds no samples" : "holds no samples");
  if (cut_short) {
    fail(path, "is cut short: it ends after " + std::to_string(frames_) + " frames, and its header promises more");
  }
  file_ = SndfileHandle(path);
}

void SoundReader::read(View<float, 2> block) {
  if (file_.read(block.data(), block.size()) != block.size()) fail(path_, "cannot be read to its end");
}

SoundWriter::SoundWriter(const std::string& path, std::ptrdiff_t frames, int channels, int rate, int bits)
    : path_(path), frame_bytes_(channels * bits / 8) {
  if (bits != 16 && bits != 24) fail(path, "samples have 16 or 24 bits, not " + std::to_string(bits));
  if (frames > 4'000'000'000 / frame_bytes_) fail(path, "the result would pass a WAV file's limit of 4 GB");
  const int encoding = bits == 16 ? SF_FORMAT_PCM_16 : SF_FORMAT_PCM_24;
  file_ = SndfileHandle(path, SFM_WRITE, SF_FORMAT_WAV | encoding, channels, rate);
  if (file_.error() != 0) fail(path, file_.strError());
}

void SoundWriter::write(const void* samples, std::ptrdiff_t frames) {
  if (file_.writeRaw(samples, frames * frame_bytes_) != frames * frame_bytes_) fail(path_, file_.strError());
}
