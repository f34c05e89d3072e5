/// The children, attributes and text of one element, by coding key.
struct XMLKeyedDecoder<Key: CodingKey>: KeyedDecodingContainerProtocol {
  let element: ParsedElement
  let decoder: XMLValueDecoder

  var codingPath: [any CodingKey] { decoder.codingPath }

  var allKeys: [Key] {
    let attributes = element.attributes.map(\.name).filter { $0.declaredPrefix == nil }
    var seen: Set<XMLName> = []
    // Names that differ only in their prefix lead to one key, which is looked up and listed once.
    var isPresent: [String: Bool] = [:]
    return (element.children.map(\.name) + attributes).compactMap { name in
      guard seen.insert(name).inserted else { return nil }
      if decoder.keysAreData { return Key(stringValue: name.description) }
      for guess in [name.description] + XMLKeyStrategy.guesses(for: name.local) {
        if isPresent[guess] == true { return nil }
        guard isPresent[guess] == nil, let key = Key(stringValue: guess) else { continue }
        isPresent[guess] = contains(key)
        if isPresent[guess] == true { return key }
      }
      return nil
    }
  }

  func contains(_ key: Key) -> Bool {
    if case .missing = source(for: key) { false } else { true }
  }

  func decodeNil(forKey key: Key) -> Bool { child(key).decodeNil() }

  func decode<Value: Decodable>(_ type: Value.Type, forKey key: Key) throws -> Value {
    try child(key).decode(type)
  }

  func decodeIfPresent<Value: Decodable>(_ type: Value.Type, forKey key: Key) throws -> Value? {
    try optional(key)
  }

  // The standard library's defaults for these would be chosen over the generic method.
  func decodeIfPresent(_: Bool.Type, forKey key: Key) throws -> Bool? { try optional(key) }
  func decodeIfPresent(_: String.Type, forKey key: Key) throws -> String? { try optional(key) }
  func decodeIfPresent(_: Double.Type, forKey key: Key) throws -> Double? { try optional(key) }
  func decodeIfPresent(_: Float.Type, forKey key: Key) throws -> Float? { try optional(key) }
  func decodeIfPresent(_: Int.Type, forKey key: Key) throws -> Int? { try optional(key) }
  func decodeIfPresent(_: Int8.Type, forKey key: Key) throws -> Int8? { try optional(key) }
  func decodeIfPresent(_: Int16.Type, forKey key: Key) throws -> Int16? { try optional(key) }
  func decodeIfPresent(_: Int32.Type, forKey key: Key) throws -> Int32? { try optional(key) }
  func decodeIfPresent(_: Int64.Type, forKey key: Key) throws -> Int64? { try optional(key) }
  func decodeIfPresent(_: Int128.Type, forKey key: Key) throws -> Int128? { try optional(key) }
  func decodeIfPresent(_: UInt.Type, forKey key: Key) throws -> UInt? { try optional(key) }
  func decodeIfPresent(_: UInt8.Type, forKey key: Key) throws -> UInt8? { try optional(key) }
  func decodeIfPresent(_: UInt16.Type, forKey key: Key) throws -> UInt16? { try optional(key) }
  func decodeIfPresent(_: UInt32.Type, forKey key: Key) throws -> UInt32? { try optional(key) }
  func decodeIfPresent(_: UInt64.Type, forKey key: Key) throws -> UInt64? { try optional(key) }
  func decodeIfPresent(_: UInt128.Type, forKey key: Key) throws -> UInt128? { try optional(key) }

  func nestedContainer<NestedKey: CodingKey>(
    keyedBy type: NestedKey.Type, forKey key: Key
  ) throws -> KeyedDecodingContainer<NestedKey> {
    try child(key).container(keyedBy: type)
  }

  func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
    try child(key).unkeyedContainer()
  }

  /// A superclass shares its subclass's element, as an extended type does in XML Schema.
  func superDecoder() -> any Decoder { decoder }

  func superDecoder(forKey key: Key) -> any Decoder { child(key) }

  private func optional<Value: Decodable>(_ key: Key) throws -> Value? {
    try child(key).decodeIfPresent(Value.self)
  }

  private func child(_ key: Key) -> XMLValueDecoder { decoder.child(source(for: key), at: key) }

  private func source(for key: Key) -> XMLValueDecoder.Source {
    let namespaces = decoder.options.namespaces
    let path = XMLKeyPath(
      key.stringValue, strategy: decoder.keysAreData ? nil : decoder.options.keyStrategy)
    let parents = path.wrappers.reduce([element]) { parents, name in
      parents.flatMap { $0.children(named: name, given: namespaces) }
    }
    let texts: [String]
    switch path.target {
    case .element(let name):
      let matches = parents.flatMap { $0.children(named: name, given: namespaces) }
      if !matches.isEmpty { return .matches(matches) }
      fallthrough
    case .attribute(let name):
      texts = parents.compactMap { $0.attribute(named: name, given: namespaces) }
    case .text:
      texts = parents.map(\.text)
    }
    guard let first = texts.first else { return .missing(key) }
    if path.wrappers.isEmpty { return .text(first) }
    // Each wrapper gave a value, and those make a list like repeated elements, even a list of one.
    return .matches(
      texts.map { text in
        let item = ParsedElement(name: element.name, namespace: nil, attributes: [])
        item.text = text
        return item
      })
  }
}

// The standard library's defaults for 128-bit integers only throw.
extension XMLKeyedDecoder {
  func decode(_ type: Int128.Type, forKey key: Key) throws -> Int128 { try child(key).decode(type) }
  func decode(_ type: UInt128.Type, forKey key: Key) throws -> UInt128 {
    try child(key).decode(type)
  }
}
