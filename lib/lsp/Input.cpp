#include "lsp/Input.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"

#include <poll.h>
#include <unistd.h>

using namespace llvm;

namespace cudalint::lsp {

static std::optional<size_t> contentLength(StringRef Header) {
  for (StringRef Field : split(Header, '\n'))
    if (size_t Length = 0; Field.consume_front_insensitive("Content-Length:") &&
                           !Field.trim().getAsInteger(10, Length))
      return Length;
  return std::nullopt;
}

bool Input::receive(int Patience) {
  bool HasCome = false;
  pollfd Watched{Descriptor, POLLIN, 0};
  for (; !IsClosed && ::poll(&Watched, 1, HasCome ? 0 : Patience) > 0; HasCome = true) {
    char Buffer[1 << 16];
    ssize_t Size = sys::RetryAfterSignal(-1, ::read, Descriptor, &Buffer[0], sizeof Buffer);
    IsClosed = Size <= 0;
    consume(StringRef(Buffer, std::max<ssize_t>(Size, 0)));
  }
  return HasCome;
}

void Input::addToHeader(char Byte) {
  constexpr size_t MaxHeaderSize = 1 << 16;
  if (Header.size() == MaxHeaderSize)
    Header.erase(0, MaxHeaderSize / 2);
  Header += Byte;
  if (!Header.ends_with("\r\n\r\n"))
    return;
  if (std::optional<size_t> Length = contentLength(std::exchange(Header, ""))) {
    Body.emplace(uint64_t{MaxFileMegabytes} << 20);
    BytesAwaited = *Length;
  } else {
    llvm::lsp::Logger::error("a message has no Content-Length");
  }
}

void Input::consume(StringRef Bytes) {
  while (!Bytes.empty()) {
    size_t Taken = 1;
    if (Body) {
      Taken = std::min(BytesAwaited, Bytes.size());
      Body->append(Bytes.take_front(Taken));
      BytesAwaited -= Taken;
    } else {
      addToHeader(Bytes.front());
    }
    Bytes = Bytes.drop_front(Taken);
    if (!Body || BytesAwaited)
      continue;
    if (std::optional<std::string> Json = Body->take())
      Messages.push_back(std::move(*Json));
    else
      llvm::lsp::Logger::error("a message is too large, and is ignored");
    Body.reset();
  }
}

LogicalResult Input::readStandardMessage(std::string &Json) {
  Json = std::move(Messages.front());
  Messages.pop_front();
  // An editor passes on the bytes of a file that is not UTF-8, and the parser would refuse them.
  if (!json::isUTF8(Json))
    Json = json::fixUTF8(Json);
  return success();
}

} // namespace cudalint::lsp
