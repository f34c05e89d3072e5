#if os(Linux)
  /// Finds, in the bytes that an HTTP/2 server sends, the frames that tell how a stream ends
  /// (RFC 9113 §4.1). It takes the bytes in any split, and leaves judging them to libcurl.
  struct FrameScanner {
    static var http1Required: Int { 0xD }
    private static var refusedStream: Int { 0x7 }

    /// A frame's header, and as much of its payload as is of interest.
    private var start: [UInt8] = []
    private var bytesLeft = 0

    /// Reports each finding with its stream, once its frame is whole.
    mutating func scan(_ bytes: UnsafeRawBufferPointer, report: (Int, LogLine) -> Void) {
      var rest = bytes[...]
      while !rest.isEmpty {
        let isInHeader = start.count < 9
        let piece = rest.prefix(isInHeader ? 9 - start.count : bytesLeft)
        rest.removeFirst(piece.count)
        start += piece.prefix(17 - start.count)
        guard start.count >= 9 else { return }
        bytesLeft = isInHeader ? number(0..<3) : bytesLeft - piece.count
        guard bytesLeft == 0 else { continue }
        let stream = number(5..<9) & 0x7FFF_FFFF
        if let line = finding(on: stream) { report(stream, line) }
        start.removeAll(keepingCapacity: true)
      }
    }

    private func finding(on stream: Int) -> LogLine? {
      let (data, headers, reset, goAway): (UInt8, UInt8, UInt8, UInt8) = (0, 1, 3, 7)
      switch start[3] {
      case data, headers:
        let (isLast, isPadded) = (start[4] & 0x1 != 0, start[4] & 0x8 != 0 && start.count > 9)
        let count = number(0..<3) - (isPadded ? 1 + number(9..<10) : 0)
        return .part(stream: stream, bodyCount: start[3] == data ? count : 0, isLast: isLast)
      case reset where start.count == 13:
        switch number(9..<13) {
        case Self.refusedStream: return .refused
        case Self.http1Required: return .downgraded
        default: return nil
        }
      case goAway where start.count == 17 && stream == 0:
        return .goAway(code: number(13..<17), lastStream: number(9..<13) & 0x7FFF_FFFF)
      default: return nil
      }
    }

    private func number(_ range: Range<Int>) -> Int { start[range].reduce(0) { $0 << 8 | Int($1) } }
  }
#endif
