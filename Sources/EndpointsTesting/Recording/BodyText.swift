#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Tells text from binary data, which must not be scanned for names.
enum BodyText {
  /// Applies `edit` to a body's text, in an encoding where ASCII is itself. Nil if it is binary.
  static func rewrite(_ body: Data, type: String?, _ edit: ([UInt8]) -> [UInt8]) -> Data? {
    if let isBigEndian = utf16Order(of: body), let text = utf16(body, isBigEndian: isBigEndian) {
      let units = String(decoding: edit(Array(text.utf8)), as: UTF8.self).utf16
      return Data(
        units.map { isBigEndian ? $0 : $0.byteSwapped }.flatMap {
          [UInt8($0 >> 8), UInt8($0 & 0xFF)]
        })
    }
    guard !body.contains(0) else { return nil }
    let type = type?.lowercased() ?? ""
    let isText =
      ["text/", "json", "xml", "urlencoded"].contains { type.contains($0) }
      || String(validating: body, as: UTF8.self) != nil
    return isText ? Data(edit(Array(body))) : nil
  }

  private static func utf16Order(of body: Data) -> Bool? {
    switch Array(body.prefix(2)) {
    case [0xFE, 0xFF], [0, 0x7B], [0, 0x5B], [0, 0x3C]: true
    case [0xFF, 0xFE], [0x7B, 0], [0x5B, 0], [0x3C, 0]: false
    default: nil
    }
  }

  private static func utf16(_ body: Data, isBigEndian: Bool) -> String? {
    guard body.count.isMultiple(of: 2) else { return nil }
    let units = stride(from: body.startIndex, to: body.endIndex, by: 2).map { index in
      let unit = UInt16(body[index]) << 8 | UInt16(body[index + 1])
      return isBigEndian ? unit : unit.byteSwapped
    }
    return String(validating: units, as: UTF16.self)
  }
}
