import Endpoints

/// Text with JSON's `\/` and `\uXXXX` read as one byte each, so that a URL is found however a JSON
/// encoder spelled it. A character beyond ASCII becomes the byte 0x80.
struct UnescapedText {
  private(set) var bytes: [UInt8] = []
  /// For each escape, where its byte is, and how much longer the original is after it.
  private var escapes: [(place: Int, extra: Int)] = []

  init(_ text: [UInt8]) {
    var rest = text[...]
    while let backslash = rest.firstIndex(of: UInt8(ascii: "\\")) {
      bytes += rest[..<backslash]
      rest = rest[backslash...]
      guard let (byte, length) = Self.escape(at: rest) else {
        // Both bytes, so that the second of two backslashes starts no escape.
        bytes += rest.prefix(2)
        rest = rest.dropFirst(2)
        continue
      }
      escapes.append((bytes.count, (escapes.last?.extra ?? 0) + length - 1))
      bytes.append(byte)
      rest = rest.dropFirst(length)
    }
    bytes += rest
  }

  /// Where ranges of ``bytes``, which must be in order, stand in the original.
  func original(_ ranges: [Range<Int>]) -> [Range<Int>] {
    var (ahead, extra) = (escapes[...], 0)
    func original(_ place: Int) -> Int {
      while let escape = ahead.first, escape.place < place { extra = ahead.removeFirst().extra }
      return place + extra
    }
    return ranges.map { original($0.lowerBound)..<original($0.upperBound) }
  }

  private static func escape(at text: ArraySlice<UInt8>) -> (byte: UInt8, length: Int)? {
    if text.starts(with: #"\/"#.utf8) { return (UInt8(ascii: "/"), 2) }
    guard text.starts(with: #"\u"#.utf8) else { return nil }
    let digits = text.dropFirst(2).prefix(4).compactMap(ASCII.hexValue)
    guard digits.count == 4 else { return nil }
    return (UInt8(min(digits.reduce(0) { $0 << 4 | Int($1) }, 0x80)), 6)
  }
}
