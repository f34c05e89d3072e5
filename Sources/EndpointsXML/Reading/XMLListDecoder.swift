/// The items of a list, in the document's order.
struct XMLListDecoder: UnkeyedDecodingContainer {
  let items: [XMLValueDecoder.Source]
  let decoder: XMLValueDecoder
  var currentIndex = 0

  var codingPath: [any CodingKey] { decoder.codingPath }
  var count: Int? { items.count }
  var isAtEnd: Bool { currentIndex >= items.count }

  mutating func decodeNil() throws -> Bool {
    let isNil = try next { $0.decodeNil() }
    if !isNil { currentIndex -= 1 }
    return isNil
  }

  mutating func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
    try next { try $0.decode(type) }
  }

  mutating func nestedContainer<NestedKey: CodingKey>(
    keyedBy type: NestedKey.Type
  ) throws -> KeyedDecodingContainer<NestedKey> {
    try next { try $0.container(keyedBy: type) }
  }

  mutating func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer {
    try next { try $0.unkeyedContainer() }
  }

  mutating func superDecoder() throws -> any Decoder { try next { $0 } }

  /// Moves on only after a success, so that a caller can try another type.
  private mutating func next<Value>(_ read: (XMLValueDecoder) throws -> Value) throws -> Value {
    let key = XMLCodingKey(intValue: currentIndex)
    guard !isAtEnd else {
      throw DecodingError.valueNotFound(
        Value.self,
        .xml("is past the end of the list", at: codingPath + [key]))
    }
    let value = try read(decoder.child(items[currentIndex], at: key))
    currentIndex += 1
    return value
  }
}

// The standard library's defaults for 128-bit integers only throw.
extension XMLListDecoder {
  mutating func decode(_ type: Int128.Type) throws -> Int128 { try next { try $0.decode(type) } }
  mutating func decode(_ type: UInt128.Type) throws -> UInt128 { try next { try $0.decode(type) } }
}
