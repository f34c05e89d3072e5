import Foundation

/// A value that XML holds as text, spelled as in XML Schema.
protocol XMLScalar {
  /// What the text should have been, for an error.
  static var expectation: String { get }
  init?(xmlText: String, dates: XMLDateStrategy)
  func xmlText(dates: XMLDateStrategy) -> String?
}

extension String: XMLScalar {
  static var expectation: String { "text" }
  init?(xmlText: String, dates: XMLDateStrategy) { self = xmlText }
  func xmlText(dates: XMLDateStrategy) -> String? { self }
}

extension Bool: XMLScalar {
  static var expectation: String { "true, false, 1 or 0" }

  init?(xmlText: String, dates: XMLDateStrategy) {
    switch XMLSyntax.trimmed(xmlText).lowercased() {
    case "true", "1": self = true
    case "false", "0": self = false
    default: return nil
    }
  }

  func xmlText(dates: XMLDateStrategy) -> String? { description }
}

extension XMLScalar where Self: FixedWidthInteger {
  static var expectation: String { "a whole number that fits \(Self.self)" }
  init?(xmlText: String, dates: XMLDateStrategy) {
    self.init(XMLSyntax.trimmed(xmlText), radix: 10)
  }
  func xmlText(dates: XMLDateStrategy) -> String? { description }
}

extension Int: XMLScalar {}
extension Int8: XMLScalar {}
extension Int16: XMLScalar {}
extension Int32: XMLScalar {}
extension Int64: XMLScalar {}
extension Int128: XMLScalar {}
extension UInt: XMLScalar {}
extension UInt8: XMLScalar {}
extension UInt16: XMLScalar {}
extension UInt32: XMLScalar {}
extension UInt64: XMLScalar {}
extension UInt128: XMLScalar {}

extension XMLScalar where Self: BinaryFloatingPoint & LosslessStringConvertible {
  static var expectation: String { "a number that fits \(Self.self), such as 1234.5" }

  init?(xmlText: String, dates: XMLDateStrategy) {
    switch XMLSyntax.trimmed(xmlText) {
    case "INF", "+INF": self = .infinity
    case "-INF": self = -.infinity
    case "NaN": self = .nan
    case let text:
      guard XMLSyntax.isNumber(text), let number = Self(text), number.isFinite else { return nil }
      self = number
    }
  }

  func xmlText(dates: XMLDateStrategy) -> String? {
    isFinite ? description : isNaN ? "NaN" : self < 0 ? "-INF" : "INF"
  }
}

extension Float: XMLScalar {}
extension Double: XMLScalar {}

extension Decimal: XMLScalar {
  static var expectation: String { "a decimal number, such as 1234.5" }

  init?(xmlText: String, dates: XMLDateStrategy) {
    let text = XMLSyntax.trimmed(xmlText)
    // A long exponent is out of range in any case, and can overflow Foundation's parser.
    let exponent = text.utf8.drop { $0 | 0x20 != UInt8(ascii: "e") }
    guard XMLSyntax.isNumber(text), exponent.count <= 6 else { return nil }
    self.init(string: text)
  }

  func xmlText(dates: XMLDateStrategy) -> String? { isNaN ? nil : description }
}

extension Date: XMLScalar {
  static var expectation: String { "a date" }

  init?(xmlText: String, dates: XMLDateStrategy) {
    guard let date = dates.date(XMLSyntax.trimmed(xmlText)) else { return nil }
    self = date
  }

  func xmlText(dates: XMLDateStrategy) -> String? { dates.text(self) }
}

extension Data: XMLScalar {
  static var expectation: String { "Base64" }

  init?(xmlText: String, dates: XMLDateStrategy) {
    self.init(base64Encoded: Data(xmlText.utf8.filter { !XMLSyntax.isSpace($0) }))
  }

  func xmlText(dates: XMLDateStrategy) -> String? { base64EncodedString() }
}

extension URL: XMLScalar {
  static var expectation: String { "a URL" }
  init?(xmlText: String, dates: XMLDateStrategy) { self.init(string: XMLSyntax.trimmed(xmlText)) }
  func xmlText(dates: XMLDateStrategy) -> String? { absoluteString }
}

extension UUID: XMLScalar {
  static var expectation: String { "a UUID" }

  init?(xmlText: String, dates: XMLDateStrategy) {
    self.init(uuidString: XMLSyntax.trimmed(xmlText))
  }

  func xmlText(dates: XMLDateStrategy) -> String? { uuidString }
}
