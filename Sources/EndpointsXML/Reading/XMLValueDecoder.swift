import Endpoints
import Foundation

/// Decodes one value from the part of a document that its key selected.
struct XMLValueDecoder: Decoder, SingleValueDecodingContainer {
  enum Source {
    /// The root or an item of a list. As a list in turn, it is its children.
    case element(ParsedElement)
    /// All the elements that a key names, at least one.
    case matches([ParsedElement])
    /// An attribute's value or an element's own text.
    case text(String)
    /// Nothing, which is how XML spells an empty list.
    case missing(any CodingKey)
  }

  let source: Source
  let options: XMLBodyDecoder
  let codingPath: [any CodingKey]
  var keysAreData = false

  var userInfo: [CodingUserInfoKey: Any] { options.userInfo }

  func container<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
    KeyedDecodingContainer(
      XMLKeyedDecoder(element: try element(for: [String: Any].self), decoder: self))
  }

  func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
    switch source {
    case .element(let element):
      guard !element.children.isEmpty || element.text.utf8.allSatisfy(XMLSyntax.isSpace) else {
        throw mismatch([Any].self, "is text; expected a list of elements")
      }
      return XMLListDecoder(items: element.children.map(Source.element), decoder: self)
    case .matches(let elements):
      return XMLListDecoder(items: elements.map(Source.element), decoder: self)
    case .text(let text):
      // XML Schema's list types separate their items with white space.
      let words = text.utf8.split(whereSeparator: XMLSyntax.isSpace)
      guard words.count != 1 || codingPath.last?.intValue == nil else {
        throw mismatch([Any].self, "is one word; expected a list")
      }
      return XMLListDecoder(items: words.map { .text(String(Substring($0))) }, decoder: self)
    case .missing:
      return XMLListDecoder(items: [], decoder: self)
    }
  }

  func singleValueContainer() -> any SingleValueDecodingContainer { self }

  func child(_ source: Source, at key: any CodingKey) -> XMLValueDecoder {
    XMLValueDecoder(source: source, options: options, codingPath: codingPath + [key])
  }

  func decodeNil() -> Bool {
    switch source {
    case .element(let element): element.isNil
    case .matches(let elements): elements.count == 1 && elements[0].isNil
    case .text: false
    case .missing: true
    }
  }

  /// An empty element is a value where the type has an empty one, as `String` does, and else nil.
  func decodeIfPresent<Value: Decodable>(_ type: Value.Type) throws -> Value? {
    if decodeNil() { return nil }
    do {
      return try decode(type)
    } catch is DecodingError where isBlank {
      return nil
    }
  }

  func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
    if let scalar = type as? any XMLScalar.Type {
      let text = try text(for: type)
      guard let value = scalar.init(xmlText: text, dates: options.dateStrategy) as? Value else {
        let expected = type == Date.self ? options.dateStrategy.expectation : scalar.expectation
        throw corrupted("is \(isBlank ? "empty" : "invalid"); expected \(expected)")
      }
      return value
    }
    if type is any RawRepresentable.Type { return try decodeRawValue(type) }
    var decoder = self
    decoder.keysAreData = type is any KeyedByData.Type
    return try Value(from: decoder)
  }

  /// Allows white space round an enumeration's case, and keeps the standard library from quoting
  /// an unknown one in its error.
  private func decodeRawValue<Value: Decodable>(_ type: Value.Type) throws -> Value {
    do {
      return try Value(from: self)
    } catch DecodingError.dataCorrupted(let context)
      where context.debugDescription.hasPrefix("Cannot initialize")
    {
      let trimmed = Source.text(XMLSyntax.trimmed(try text(for: type)))
      let decoder = XMLValueDecoder(source: trimmed, options: options, codingPath: codingPath)
      if let value = try? Value(from: decoder) { return value }
      throw corrupted("is not a value that \(type) has")
    }
  }

  private var isBlank: Bool {
    func isBlank(_ element: ParsedElement) -> Bool {
      element.children.isEmpty && element.text.utf8.allSatisfy(XMLSyntax.isSpace)
        && element.attributes.allSatisfy { $0.name.prefix != nil || $0.name.local == "xmlns" }
    }
    return switch source {
    case .element(let element): isBlank(element)
    case .matches(let elements): elements.count == 1 && isBlank(elements[0])
    case .text(let text): text.utf8.allSatisfy(XMLSyntax.isSpace)
    case .missing: true
    }
  }

  private func element(for type: Any.Type) throws -> ParsedElement {
    let element: ParsedElement
    switch source {
    case .element(let only):
      element = only
    case .matches(let elements):
      guard elements.count == 1 else {
        throw mismatch(
          type, "occurs \(elements.count) times; to read them all, declare an array")
      }
      element = elements[0]
    case .text:
      throw mismatch(type, "is an attribute or text; expected an element")
    case .missing(let key):
      throw DecodingError.keyNotFound(
        key,
        .init(
          codingPath: codingPath.dropLast(),
          debugDescription: "No element or attribute matches the key \(key.stringValue)."))
    }
    if element.isNil {
      throw DecodingError.valueNotFound(
        type, .xml("is marked xsi:nil; expected \(type)", at: codingPath))
    }
    return element
  }

  private func text(for type: Any.Type) throws -> String {
    if case .text(let text) = source { return text }
    let element = try element(for: type)
    if let child = element.children.first {
      throw mismatch(
        type,
        "has child elements, where text was expected; to read those, use the key "
          + "\"\(element.name)/\(child.name)\"")
    }
    return element.text
  }

  private func mismatch(_ type: Any.Type, _ description: String) -> DecodingError {
    .typeMismatch(type, .xml(description, at: codingPath))
  }

  private func corrupted(_ description: String) -> DecodingError {
    .dataCorrupted(.xml(description, at: codingPath))
  }
}

// The standard library's defaults for 128-bit integers only throw.
extension XMLValueDecoder {
  func decode(_: Int128.Type) throws -> Int128 { try value() }
  func decode(_: UInt128.Type) throws -> UInt128 { try value() }

  private func value<Value: Decodable>() throws -> Value { try decode(Value.self) }
}
