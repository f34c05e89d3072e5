#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Turns UTF-16 that arrives in any pieces into UTF-8.
///
/// What is not valid becomes the byte 0xFF, which UTF-8 never has, so that its reader fails
/// where a replacement character would have passed unnoticed.
struct UTF16Transcoder {
  private static let invalid: UInt8 = 0xFF

  private let isBigEndian: Bool
  private var firstByte: UInt8?
  private var leadSurrogate: UInt16?

  /// Nil unless a stream that starts with these bytes is UTF-16: a byte order mark, or an ASCII
  /// character beside a zero.
  init?(streamStartingWith first: UInt8, _ second: UInt8) {
    switch (first, second) {
    case (0xFE, 0xFF), (0, 1..<0x80): isBigEndian = true
    case (0xFF, 0xFE), (1..<0x80, 0): isBigEndian = false
    default: return nil
    }
  }

  /// What stands for a character that the end of the stream cut short.
  var remainder: [UInt8] { firstByte == nil && leadSurrogate == nil ? [] : [Self.invalid] }

  mutating func transcode(_ chunk: Data) -> [UInt8] {
    var output: [UInt8] = []
    for byte in chunk {
      guard let first = firstByte.take() else {
        firstByte = byte
        continue
      }
      let pair = UInt16(first) << 8 | UInt16(byte)
      let unit = isBigEndian ? pair : pair.byteSwapped
      var value = UInt32(unit)
      if let lead = leadSurrogate.take() {
        if UTF16.isTrailSurrogate(unit) {
          value = 0x10000 + (UInt32(lead & 0x3FF) << 10 | UInt32(unit & 0x3FF))
        } else {
          output.append(Self.invalid)
        }
      }
      if UTF16.isLeadSurrogate(unit) {
        leadSurrogate = unit
      } else if let scalar = Unicode.Scalar(value) {
        UTF8.encode(scalar) { output.append($0) }
      } else {
        output.append(Self.invalid)
      }
    }
    return output
  }
}
