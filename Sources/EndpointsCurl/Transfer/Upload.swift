#if os(Linux)
  import Endpoints
  import FoundationEssentials

  /// A request body that libcurl takes piece by piece.
  final class Upload {
    /// Nil for a body in memory.
    var pump: UploadPump?
    var length: Int64?
    private(set) var buffer: UploadBuffer
    private let isReplayable: Bool
    private var unreadAtLastYield = 0

    init(_ body: RawBody) {
      buffer = UploadBuffer(whole: body.data)
      length = body.data.map { Int64($0.count) }
      isReplayable = body.isReplayable
    }

    /// Gets ready to give the body from its start. Returns false if that can no longer be done.
    func begin() -> Bool {
      if buffer.sentCount > 0 {
        guard isReplayable else { return false }
        buffer.rewind()
      }
      refill()
      return true
    }

    func produced(_ chunk: Data?, pass: Int) { buffer.produced(chunk, pass: pass) }

    /// Returns the number of bytes copied, zero at the end, or nil if libcurl must wait.
    func read(into destination: UnsafeMutableRawBufferPointer) -> Int? {
      defer { refill() }
      return buffer.read(into: destination)
    }

    /// Whether to let libcurl read before it sends more. A server that answers early may close at
    /// once, and then a send fails the transfer with the answer unread.
    func shouldYield(toUnreadBytes count: Int) -> Bool {
      defer { unreadAtLastYield = count }
      // If they are still there, libcurl does not want them.
      return count > 0 && count != unreadAtLastYield
    }

    private func refill() {
      if buffer.takeDemand() { pump?.demand(pass: buffer.pass) }
    }
  }
#endif
