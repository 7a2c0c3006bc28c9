#include "assembly/backend/kernel_cache.hpp"

#include <fstream>
#include <thread>

#include "support/run.hpp"

namespace larmor::test {
namespace {

const std::string binary("a\0binary\n\xff", 10);

TEST(KernelCache, GivesBackWhatItKeptUnderTheSameKeyAlone) {
  const Folder folder(Communicator(MPI_COMM_SELF));
  KernelCache(folder / "new/cache").keep("source", binary);
  const KernelCache cache(folder / "new/cache");
  EXPECT_EQ(cache.find("source"), binary);
  EXPECT_EQ(cache.find("source "), std::nullopt);
}

TEST(KernelCache, PassesOverADamagedFileAndAFolderThatCannotBeMade) {
  const Folder folder(Communicator(MPI_COMM_SELF));
  const KernelCache cache(folder / "cache");
  cache.keep("source", binary);
  const std::filesystem::path file = std::filesystem::directory_iterator(folder / "cache")->path();
  resize_file(file, file_size(file) - 1);
  EXPECT_EQ(cache.find("source"), std::nullopt);
  const KernelCache blocked(file / "within a file");
  blocked.keep("source", binary);
  EXPECT_EQ(blocked.find("source"), std::nullopt);
}

TEST(KernelCache, NeverShowsHalfAFileToOthersThatShareIt) {
  const Folder folder;
  const KernelCache cache(folder / "cache");
  const std::string large(1 << 20, 'x');
  const auto write_and_read = [&] {
    for (int round = 0; round < 10; ++round) {
      cache.keep("source", large);
      EXPECT_TRUE(cache.find("source") == large);
    }
  };
  std::thread other(write_and_read);
  write_and_read();
  other.join();
  Communicator().max(0);
}

TEST(KernelCache, ForgetsItsOwnLeastUsedFilesAndNoOthers) {
  const Folder folder(Communicator(MPI_COMM_SELF));
  const auto age = [](const std::filesystem::path& file, int hours) {
    last_write_time(file, std::filesystem::file_time_type::clock::now() - std::chrono::hours(hours));
  };
  age(folder.write("notes.txt", "mine"), 4);
  age(folder.write("oldest.larmor-kernel", ""), 3);
  for (std::size_t k = 1; k < KernelCache::most_files; ++k) age(folder.write(text(k, ".larmor-kernel"), ""), 2);
  KernelCache(folder / "").keep("source", binary);
  EXPECT_FALSE(std::filesystem::exists(folder / "oldest.larmor-kernel"));
  EXPECT_TRUE(std::filesystem::exists(folder / "1.larmor-kernel"));
  EXPECT_EQ(folder.read("notes.txt"), "mine");
}

}  // namespace
}  // namespace larmor::test
