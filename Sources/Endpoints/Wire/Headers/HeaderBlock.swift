/// Received field lines (RFC 9112 §5), read in place. Offsets are those of line starts.
struct HeaderBlock: Sendable {
  let bytes: [UInt8]

  /// The first line from `offset` on that begins a field, or the end.
  func fieldStart(from offset: Int) -> Int {
    var line = offset
    while line < bytes.count, colon(inLineAt: line) == nil { line = nextLine(after: line) }
    return line
  }

  func fieldStart(after offset: Int) -> Int { fieldStart(from: nextLine(after: offset)) }

  func field(at offset: Int) -> RawHeaders.Element {
    let colon = colon(inLineAt: offset) ?? offset
    return (HeaderName(name: Self.text(trimmed(offset..<colon))), value(after: colon))
  }

  func forEachValue(for name: HeaderName, _ body: (String) -> Void) {
    name.name.withBytes { wanted in
      var line = 0
      while line < bytes.count {
        if let colon = colon(inLineAt: line),
          trimmed(line..<colon).withUnsafeBufferPointer({ ASCII.equalIgnoringCase($0, wanted) })
        {
          body(value(after: colon))
        }
        line = nextLine(after: line)
      }
    }
  }

  private func value(after colon: Int) -> String {
    var line = nextLine(after: colon)
    var value = trimmed(colon + 1..<line)
    while line < bytes.count, ASCII.isBlank(bytes[line]) {
      let end = nextLine(after: line)
      let continuation = trimmed(line..<end)
      if !value.isEmpty, !continuation.isEmpty { value.append(0x20) }
      value += continuation
      line = end
    }
    return Self.text(value)
  }

  private func colon(inLineAt offset: Int) -> Int? {
    guard !ASCII.isBlank(bytes[offset]),
      let stop = bytes[offset...].firstIndex(where: { $0 == 0x3A || $0 == 0x0A }),
      bytes[stop] == 0x3A, stop > offset
    else { return nil }
    return stop
  }

  private func nextLine(after offset: Int) -> Int {
    bytes[offset...].firstIndex(of: 0x0A).map { $0 + 1 } ?? bytes.count
  }

  private func trimmed(_ range: Range<Int>) -> ArraySlice<UInt8> {
    func isSpace(_ byte: UInt8) -> Bool { ASCII.isBlank(byte) || byte == 0x0D || byte == 0x0A }
    var slice = bytes[range].drop(while: isSpace)
    while let last = slice.last, isSpace(last) { slice.removeLast() }
    return slice
  }

  private static func text(_ bytes: ArraySlice<UInt8>) -> String {
    // A value that is echoed into a request must not end its line there (RFC 9110 §5.5).
    guard !bytes.contains(where: { $0 == 0 || $0 == 0x0D }) else {
      return text(bytes.map { $0 == 0 || $0 == 0x0D ? 0x20 : $0 }[...])
    }
    return String(validating: bytes, as: UTF8.self)
      ?? String(decoding: bytes.map(UInt16.init), as: UTF16.self)
  }
}
