#if os(Linux)
  import FoundationEssentials

  /// The bytes between a request body's producer and libcurl: the chunk being sent, and at most one more.
  struct UploadBuffer {
    private var current = Data()
    private var offset = 0
    private var next: Data?
    private var hasEnded = false
    private var isAwaitingChunk = false
    private let whole: Data?

    /// Which reading of the body this is. A chunk of an earlier one may still be on its way.
    private(set) var pass = 0
    /// How many bytes of this pass libcurl has taken.
    private(set) var sentCount: Int64 = 0
    /// Whether libcurl asked for bytes that the producer has yet to give.
    private(set) var isStarved = false

    /// With `whole`, the body is in memory and no chunk is ever wanted.
    init(whole: Data? = nil) {
      self.whole = whole
      current = whole ?? Data()
      hasEnded = whole != nil
    }

    /// Returns true if the producer should now be asked for one chunk.
    mutating func takeDemand() -> Bool {
      guard !hasEnded, !isAwaitingChunk, next == nil else { return false }
      isAwaitingChunk = true
      return true
    }

    /// Takes a chunk, or nil for the end.
    mutating func produced(_ chunk: Data?, pass: Int) {
      guard pass == self.pass else { return }
      (next, hasEnded) = (chunk, chunk == nil)
      (isAwaitingChunk, isStarved) = (false, false)
    }

    /// Returns the number of bytes copied, zero at the end, or nil if libcurl must wait.
    mutating func read(into buffer: UnsafeMutableRawBufferPointer) -> Int? {
      if offset == current.count {
        (current, offset) = (next.take() ?? Data(), 0)
        isStarved = current.isEmpty && !hasEnded
        if isStarved { return nil }
      }
      let count = min(buffer.count, current.count - offset)
      current.withUnsafeBytes {
        buffer.copyMemory(from: UnsafeRawBufferPointer(rebasing: $0[offset..<offset + count]))
      }
      offset += count
      sentCount += Int64(count)
      return count
    }

    mutating func rewind() {
      let pass = pass + 1
      self = UploadBuffer(whole: whole)
      self.pass = pass
    }
  }
#endif
