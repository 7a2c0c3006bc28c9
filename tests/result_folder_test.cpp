// No file is lost, whether a run's or a user's.

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <cmath>
#include <future>

#include "io/folder_lock.hpp"
#include "io/hdf5_file.hpp"
#include "support/decks.hpp"

namespace larmor::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string saved_decay =
    decaying_scalar + "Time/Time Step=0.1; Output/Interval=0.1; Output/Checkpoint Interval=1;";

TEST(ResultFolder, AShorterRestartKeepsWhatLiesBeyondIt) {
  const Outcome first = run(saved_decay + "Time/Final Time=0.2");
  const std::string early_checkpoint = first.folder->read("out/checkpoint.h5");
  ASSERT_EQ(again(first, saved_decay + "Time/Final Time=0.6").status, 0);
  const std::string history = first.folder->read("out/history.csv");
  const std::string last_fields = first.folder->read("out/fields/000006-0.vtu");
  first.folder->write("out/checkpoint.h5", early_checkpoint);

  const Outcome shorter = again(first, saved_decay + "Time/Final Time=0.3; Output/Fields=false");
  EXPECT_THAT(shorter.out, HasSubstr("earlier-2"));
  EXPECT_EQ(shorter.history().at("step"), (Column{0, 1, 2, 3}));
  EXPECT_EQ(shorter.table("earlier-2/history").at("step"), (Column{3, 4, 5, 6}));
  const std::string kept = first.folder->read("out/earlier-2/history.csv");
  EXPECT_THAT(history, testing::EndsWith(kept.substr(kept.find('\n'))));
  EXPECT_EQ(shorter.table("earlier-2/line").at("t").size(), 4 * 211);
  EXPECT_EQ(first.folder->read("out/earlier-2/fields/000006-0.vtu"), last_fields);
  EXPECT_THAT(first.folder->read("out/fields.pvd"), AllOf(HasSubstr("000002"), Not(HasSubstr("000003"))));
}

TEST(ResultFolder, ARestartOfARunThatIsDoneChangesNothing) {
  const Outcome first = run(saved_decay + "Time/Final Time=0.2");
  const std::string deck = first.folder->read("out/deck.xml");
  const Outcome second = again(first, saved_decay + "Time/Final Time=0.2; Output/Integrals/more=1");
  EXPECT_EQ(second.status, 0);
  EXPECT_THAT(Communicator().first_of(second.errors), HasSubstr("the run is done"));
  EXPECT_EQ(first.folder->read("out/deck.xml"), deck);
  EXPECT_EQ(second.history().at("step"), (Column{0, 1, 2}));
}

TEST(ResultFolder, AUsersFilesStayWhereTheyAre) {
  const Outcome first = run(saved_decay + "Time/Final Time=0.2");
  const Names own{"fields/2026-12-slice.vtu", "fields/202612-1.vtu", "fields/000009.pvtu",
                  "plots/history.png",        "measured.csv",        "checkpoint.h5.part",
                  "summary.json.part"};
  const std::string content = "t,x,y,z,mine\n0,0,0,0,1\n";
  for (const std::string& name : own) first.folder->write("out/" + name, content);
  for (const bool restarts : {true, false}) {
    ASSERT_EQ(again(first, saved_decay + "Time/Final Time=0.3; Output/Samples=", restarts).status, 0);
    for (const std::string& name : own) EXPECT_EQ(first.folder->read("out/" + name), content) << name;
  }
  EXPECT_THAT(first.folder->read("out/earlier-1/line.csv"), StartsWith("t,x,y,z,c.u"));
  EXPECT_THAT(first.folder->read("out/earlier-2/fields/000003.pvtu"), HasSubstr("VTKFile"));
}

TEST(ResultFolder, AUsersFileInTheWayStopsTheRunBeforeAnythingMoves) {
  const std::string deck = saved_decay + "Time/Final Time=0.1;";
  for (const std::string name : {"history.csv", "summary.json", "fields.pvd", "fields/000002-0.vtu", "probe.csv"}) {
    const Outcome first = run(deck);
    first.folder->write("out/" + name, "t,x,y,z,mine\n");
    const std::string more = "Time/Final Time=0.2; Output/Samples/probe/From=0.5; Output/Samples/probe/Count=1";
    for (const bool restarts : {true, false}) expect_refusal(again(first, deck + more, restarts), name);
    EXPECT_EQ(first.folder->read("out/" + name), "t,x,y,z,mine\n");
    EXPECT_FALSE(std::filesystem::exists(*first.folder / "out/earlier-1")) << name;
  }
}

TEST(ResultFolder, ALiveRunKeepsOthersOut) {
  const std::string deck = saved_decay + "Time/Final Time=0.1";
  const Outcome first = run(deck);
  {
    const FolderLock live(Communicator(), *first.folder / "out");
    for (const bool restarts : {true, false}) expect_refusal(again(first, deck, restarts), "in use by another run");
  }
  EXPECT_EQ(again(first, deck).status, 0);
}

TEST(ResultFolder, MayHaveMoreProbesThanAProcessHasFiles) {
  std::string deck = decaying_scalar + steps(1, 0.1);
  for (int i = 0; i < 300; ++i) deck += text("Output/Samples/p", i, "/From=0.3; Output/Samples/p", i, "/Count=1;");
  rlimit usual{};
  getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit few{200, usual.rlim_max};
  setrlimit(RLIMIT_NOFILE, &few);
  const Outcome result = attempt("run", deck);
  setrlimit(RLIMIT_NOFILE, &usual);
  ASSERT_EQ(result.errors, "");
  EXPECT_NEAR(result.table("p299").at("c.u").at(1), std::exp(-0.1), 1e-5);
}

/// For the calling thread, the system call then fails as on a file system that lacks it.
bool take_fallocate_away() {
  sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_fallocate, 0, 1),
                         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EOPNOTSUPP),
                         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const sock_fprog filter{std::size(rules), rules};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

TEST(Checkpoints, NeedNoFallocateAndWriteOverALeftoverDraft) {
  const Folder folder{Communicator(MPI_COMM_SELF)};
  const std::string path = folder.write("checkpoint.h5.larmor-draft", std::string(100'000, 'x'));
  const auto write = [&] {
    if (!take_fallocate_away()) return false;
    Hdf5File file(path, 1000, 1);
    file.write_text("note", "whole");
    file.close();
    return true;
  };
  if (!std::async(std::launch::async, write).get()) GTEST_SKIP() << "this kernel cannot filter system calls";
  EXPECT_EQ(Hdf5File(path).read_text("note"), "whole");
}

}  // namespace
}  // namespace larmor::test
