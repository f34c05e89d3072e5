#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A character encoding that the library reads without ICU.
package enum Charset: String {
  case utf8 = "UTF-8"
  case utf16LittleEndian = "UTF-16LE"
  case utf16BigEndian = "UTF-16BE"
  case utf32LittleEndian = "UTF-32LE"
  case utf32BigEndian = "UTF-32BE"
  case windows1252 = "Windows-1252"
  case ascii = "US-ASCII"

  /// The charset that a `charset` parameter names. `data` settles a byte order that it leaves open.
  init?(label: String, of data: Data) {
    let name = label.utf8.filter { ByteScanner.isLetter($0) || ASCII.isDigit($0) }
    switch ByteScanner.lowercased(name) {
    case "utf8": self = .utf8
    case "utf16le": self = .utf16LittleEndian
    case "utf16be": self = .utf16BigEndian
    case "utf16", "unicode", "ucs2":
      // Spaces, digits and line breaks have a zero high byte in text of any language.
      let balance = data.prefix(1024).enumerated().reduce(0) { balance, byte in
        byte.element != 0 ? balance : balance + (byte.offset % 2 == 0 ? 1 : -1)
      }
      self = balance > 0 ? .utf16BigEndian : .utf16LittleEndian
    case "utf32le": self = .utf32LittleEndian
    case "utf32be": self = .utf32BigEndian
    case "utf32": self = data.first == 0 ? .utf32BigEndian : .utf32LittleEndian
    // Text labelled Latin-1 means curly quotes and the euro sign by 0x80...0x9F, not control
    // codes, so the WHATWG Encoding standard reads it as Windows-1252.
    case "iso88591", "iso885911987", "latin1", "l1", "cp819", "windows1252", "cp1252", "xcp1252":
      self = .windows1252
    case "usascii", "ascii", "ansix341968": self = .ascii
    default: return nil
    }
  }

  /// The charset that a byte order mark at the start of `data` announces, and what follows it.
  static func byteOrderMark(in data: Data) -> (charset: Charset, rest: Data)? {
    guard let first = data.first, first == 0 || first >= 0xEF else { return nil }
    for (mark, charset) in marks where data.starts(with: mark) {
      return (charset, data.dropFirst(mark.count))
    }
    return nil
  }

  /// The text, or nil if the bytes are not valid in this charset.
  package func decode(_ data: Data) -> String? {
    switch self {
    case .utf8:
      return String(validating: data, as: UTF8.self)
    case .ascii:
      return String(validating: data, as: Unicode.ASCII.self)
    case .utf16LittleEndian, .utf16BigEndian:
      return Self.decode(data, as: UTF16.self, bigEndian: self == .utf16BigEndian)
    case .utf32LittleEndian, .utf32BigEndian:
      return Self.decode(data, as: UTF32.self, bigEndian: self == .utf32BigEndian)
    case .windows1252:
      let units = data.map { $0 & 0xE0 == 0x80 ? Self.windowsExtras[Int($0 - 0x80)] : UInt16($0) }
      return String(decoding: units, as: UTF16.self)
    }
  }

  private static func decode<Encoding: Unicode.Encoding>(
    _ data: Data, as encoding: Encoding.Type, bigEndian: Bool
  ) -> String? {
    let width = Encoding.CodeUnit.bitWidth / 8
    guard data.count % width == 0 else { return nil }
    var units: [Encoding.CodeUnit] = []
    units.reserveCapacity(data.count / width)
    var unit: Encoding.CodeUnit = 0
    for (offset, byte) in data.enumerated() {
      unit = unit << 8 | Encoding.CodeUnit(byte)
      if offset % width == width - 1 { units.append(bigEndian ? unit : unit.byteSwapped) }
    }
    return String(validating: units, as: encoding)
  }

  // UTF-32LE comes before UTF-16LE, whose mark is a prefix of its own.
  private static let marks: [([UInt8], Charset)] = [
    ([0xEF, 0xBB, 0xBF], .utf8),
    ([0xFF, 0xFE, 0, 0], .utf32LittleEndian), ([0, 0, 0xFE, 0xFF], .utf32BigEndian),
    ([0xFF, 0xFE], .utf16LittleEndian), ([0xFE, 0xFF], .utf16BigEndian),
  ]

  /// The bytes 0x80 to 0x9F. The five that Windows-1252 leaves unassigned keep their value.
  private static let windowsExtras: [UInt16] = [
    0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
    0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0x008D, 0x017D, 0x008F,
    0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
    0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178,
  ]
}
