import Endpoints
import Foundation

/// Brings a document into UTF-8, so that every later step sees the same characters.
enum XMLCharset {
  /// A byte order mark wins over `charset`, which wins over the declaration (RFC 7303, 3.2).
  static func utf8(from data: Data, charset: String?) throws -> [UInt8] {
    let bytes = [UInt8](data)
    let signature = signatures.first { bytes.starts(with: $0.bytes) }
    let body = bytes.dropFirst(signature?.isMark == true ? signature?.bytes.count ?? 0 : 0)
    let name =
      signature?.name
      ?? [charset, declaredName(in: body)].compactMap { $0?.lowercased() }.first {
        // Single bytes were found, so a wide label is wrong. .NET's StringWriter writes one.
        !$0.isEmpty && !$0.hasPrefix("utf-16") && !$0.hasPrefix("utf-32")
      } ?? "utf-8"
    guard let text = try text(of: body, in: name) else {
      throw DecodingError.malformedXML(
        "its bytes are not valid \(name). It is cut short, or declares the wrong character set")
    }
    return Array(text.utf8)
  }

  /// Byte order marks, and the ways in which a wide document can start without one.
  private static let signatures: [(bytes: [UInt8], name: String, isMark: Bool)] = [
    ([0xEF, 0xBB, 0xBF], "utf-8", true),
    ([0xFF, 0xFE, 0, 0], "utf-32le", true), ([0, 0, 0xFE, 0xFF], "utf-32be", true),
    ([0xFF, 0xFE], "utf-16le", true), ([0xFE, 0xFF], "utf-16be", true),
    ([0x3C, 0, 0, 0], "utf-32le", false), ([0, 0, 0, 0x3C], "utf-32be", false),
    ([0x3C, 0], "utf-16le", false), ([0, 0x3C], "utf-16be", false),
  ]

  private static func declaredName(in bytes: ArraySlice<UInt8>) -> String? {
    let start = bytes.drop(while: XMLSyntax.isSpace)
    guard start.starts(with: "<?xml".utf8) else { return nil }
    let words = start.prefix(1024).prefix { $0 != UInt8(ascii: ">") }
      .split { XMLSyntax.isSpace($0) || "=\"'".utf8.contains($0) }
    return words.drop { !$0.elementsEqual("encoding".utf8) }.dropFirst().first
      .map { String(decoding: $0, as: UTF8.self) }
  }

  private static func text(of bytes: ArraySlice<UInt8>, in name: String) throws -> String? {
    switch name {
    case "utf-8", "utf8", "us-ascii", "ascii":
      return String(validating: bytes, as: UTF8.self)
    case "utf-16le": return Charset.utf16LittleEndian.decode(Data(bytes))
    case "utf-16be": return Charset.utf16BigEndian.decode(Data(bytes))
    case "utf-32le": return Charset.utf32LittleEndian.decode(Data(bytes))
    case "utf-32be": return Charset.utf32BigEndian.decode(Data(bytes))
    case "iso-8859-1", "iso8859-1", "iso_8859-1", "latin1", "latin-1", "windows-1252", "cp1252":
      // Servers that say Latin-1 send Windows-1252, which differs only in unused control codes.
      return String(bytes: bytes, encoding: .windowsCP1252)
        ?? String(bytes: bytes, encoding: .isoLatin1)
    default:
      guard let number = legacyNumber(of: name) else {
        throw DecodingError.malformedXML(
          "its character set, \(name.prefix(40).debugDescription), is not supported. Ask for UTF-8")
      }
      return String(bytes: bytes, encoding: String.Encoding(rawValue: 0x8000_0000 | number))
    }
  }

  /// The `CFStringEncoding` of a character set, most of which `String.Encoding` has no name for.
  private static func legacyNumber(of name: String) -> UInt? {
    if name.hasPrefix("iso-8859-"), let part = UInt(name.dropFirst(9)), part <= 16 {
      return 0x200 + part
    }
    return [
      "windows-1250": 0x501, "windows-1251": 0x502, "windows-1253": 0x503, "windows-1254": 0x504,
      "windows-1255": 0x505, "windows-1256": 0x506, "windows-1257": 0x507, "windows-1258": 0x508,
      "koi8-r": 0xA02, "shift_jis": 0x420, "euc-jp": 0x920, "euc-kr": 0x940, "big5": 0xA03,
      "gb2312": 0x632, "gbk": 0x632, "gb18030": 0x632,
    ][name]
  }
}
