import Endpoints

/// Encodes one value into a draft.
struct XMLValueEncoder: Encoder, SingleValueEncodingContainer {
  let draft: XMLDraft
  let options: XMLBodyEncoder
  let codingPath: [any CodingKey]
  var keysAreData = false

  var userInfo: [CodingUserInfoKey: Any] { options.userInfo }

  func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
    KeyedEncodingContainer(Keyed(encoder: self))
  }

  func unkeyedContainer() -> any UnkeyedEncodingContainer {
    if draft.items == nil { draft.items = [] }
    return List(encoder: self)
  }

  func singleValueContainer() -> any SingleValueEncodingContainer { self }

  func encodeNil() { draft.isNil = true }

  func encode<Value: Encodable>(_ value: Value) throws {
    // The type is asked first, since a cast of the value alone would also unwrap and bridge.
    if Value.self is any XMLScalar.Type, let scalar = value as? any XMLScalar {
      guard let text = scalar.xmlText(dates: options.dateStrategy) else {
        throw EncodingError.unwritableXML("This \(Value.self) has no text form.", at: codingPath)
      }
      draft.text = text
      return
    }
    // Each level of elements takes at most a key and an index. This ends a cycle of references.
    guard codingPath.count <= 2 * XMLSyntax.maxDepth else { throw EncodingError.xmlTooDeep }
    var encoder = self
    encoder.keysAreData = Value.self is any KeyedByData.Type
    if codingPath.count == XMLSyntax.depthOnCallersStack {
      try LargeStack.run { try value.encode(to: encoder) }
    } else {
      try value.encode(to: encoder)
    }
    if encoder.keysAreData { draft.sortFields() }
  }

  fileprivate struct Keyed<Key: CodingKey>: KeyedEncodingContainerProtocol {
    let encoder: XMLValueEncoder

    var codingPath: [any CodingKey] { encoder.codingPath }

    func encodeNil(forKey key: Key) { child(key).encodeNil() }

    func encode<Value: Encodable>(_ value: Value, forKey key: Key) throws {
      try child(key).encode(value)
    }

    func nestedContainer<NestedKey: CodingKey>(
      keyedBy type: NestedKey.Type, forKey key: Key
    ) -> KeyedEncodingContainer<NestedKey> {
      child(key).container(keyedBy: type)
    }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
      child(key).unkeyedContainer()
    }

    /// A superclass shares its subclass's element, as an extended type does in XML Schema.
    func superEncoder() -> any Encoder { encoder }

    func superEncoder(forKey key: Key) -> any Encoder { child(key) }

    private func child(_ key: Key) -> XMLValueEncoder {
      let strategy = encoder.keysAreData ? nil : encoder.options.keyStrategy
      return XMLValueEncoder(
        draft: encoder.draft.field(key, strategy: strategy), options: encoder.options,
        codingPath: codingPath + [key])
    }
  }

  fileprivate struct List: UnkeyedEncodingContainer {
    let encoder: XMLValueEncoder

    var codingPath: [any CodingKey] { encoder.codingPath }
    var count: Int { encoder.draft.items?.count ?? 0 }

    func encodeNil() { next().encodeNil() }

    func encode<Value: Encodable>(_ value: Value) throws { try next().encode(value) }

    func nestedContainer<NestedKey: CodingKey>(
      keyedBy type: NestedKey.Type
    ) -> KeyedEncodingContainer<NestedKey> {
      next().container(keyedBy: type)
    }

    func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { next().unkeyedContainer() }

    func superEncoder() -> any Encoder { next() }

    private func next() -> XMLValueEncoder {
      let item = XMLDraft()
      let path = codingPath + [XMLCodingKey(intValue: count)]
      encoder.draft.items?.append(item)
      return XMLValueEncoder(draft: item, options: encoder.options, codingPath: path)
    }
  }
}

extension EncodingError {
  /// The value is left out of the error, since it may be a secret.
  static func unwritableXML(_ description: String, at path: [any CodingKey]) -> EncodingError {
    .invalidValue((), Context(codingPath: path, debugDescription: description))
  }

  static var xmlTooDeep: EncodingError {
    unwritableXML("The value is nested more than \(XMLSyntax.maxDepth) elements deep.", at: [])
  }
}

// The standard library's defaults for 128-bit integers only throw.
extension XMLValueEncoder {
  func encode(_ value: Int128) { draft.text = value.description }
  func encode(_ value: UInt128) { draft.text = value.description }
}

extension XMLValueEncoder.Keyed {
  func encode(_ value: Int128, forKey key: Key) { child(key).encode(value) }
  func encode(_ value: UInt128, forKey key: Key) { child(key).encode(value) }
}

extension XMLValueEncoder.List {
  func encode(_ value: Int128) { next().encode(value) }
  func encode(_ value: UInt128) { next().encode(value) }
}
