// Which files of a tree count as ignored. test/command/tracked.test has those that git tracks.

#include "workspace/Tree.h"
#include "support/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fstream>
#include <gtest/gtest.h>

using namespace cudalint;
using namespace cudalint::workspace;

namespace {

class IgnoredFiles : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Folder;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("cuda-lint-test", Folder));
    Root = realPath(Folder);
    for (const char *Name : {".git/HEAD", "a.cu", "a.gen.h", "build/b.cu", "build/b.h",
                             "env/pyvenv.cfg", "env/c.h", "node_modules/d.h", ".hidden/e.h"}) {
      ASSERT_FALSE(llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path(Name))));
      std::ofstream(path(Name)) << "\n";
    }
    std::ofstream(path(".gitignore")) << "build/\n*.gen.h\n";
  }

  void TearDown() override { EXPECT_FALSE(llvm::sys::fs::remove_directories(Root)); }

  std::string path(const char *Name) const { return joinPath(Root, Name); }

  /// The file joins the tree as an included header does, unless the walk has met it.
  bool isIgnored(const char *Name, const char *RequestedPath,
                 const char *WorkingFolder = ".") const {
    Tree Files = llvm::cantFail(Tree::walk(
        {.Folder = path(WorkingFolder), .Paths = {path(RequestedPath)}}, flags::CudaToolkit()));
    return Files.add(path(Name), path(Name)).IsIgnored;
  }

  std::string Root;
};

} // namespace

TEST_F(IgnoredFiles, IncludedHeaders) {
  for (const char *Name : {"a.gen.h", "build/b.h", "env/c.h", "node_modules/d.h"})
    EXPECT_TRUE(isIgnored(Name, ".")) << Name;
  for (const char *Name : {"a.cu", ".hidden/e.h"})
    EXPECT_FALSE(isIgnored(Name, ".")) << Name;
}

TEST_F(IgnoredFiles, NamedPaths) {
  EXPECT_TRUE(isIgnored("a.gen.h", "a.gen.h"));
  EXPECT_TRUE(isIgnored("build/b.cu", "build"));
  EXPECT_TRUE(isIgnored("build/b.h", "build/b.cu"));
}

TEST_F(IgnoredFiles, AFolderThatIsWorkedInIsAProjectOfItsOwn) {
  EXPECT_FALSE(isIgnored("build/b.cu", "build", /*WorkingFolder=*/"build"));
  EXPECT_TRUE(isIgnored("build/b.h", ".", /*WorkingFolder=*/"build"));
}
