#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// The `Encoder` behind both kinds of form. It writes into one node.
struct FormNodeEncoder: Encoder {
  /// Far beyond any real form. A value that holds itself would otherwise overflow the stack.
  private static let maxDepth = 64

  let node: FormNode
  let options: FormEncoder
  var codingPath: [any CodingKey] = []
  /// The node is a dictionary, whose keys are data and not names of properties.
  private var keepsKeys = false

  init(node: FormNode, options: FormEncoder, codingPath: [any CodingKey] = []) {
    self.node = node
    self.options = options
    self.codingPath = codingPath
  }

  var userInfo: [CodingUserInfoKey: Any] { [:] }

  func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
    KeyedEncodingContainer(Keyed(encoder: self))
  }

  func unkeyedContainer() -> any UnkeyedEncodingContainer {
    if node.elements == nil { node.elements = [] }
    return Unkeyed(encoder: self)
  }

  func singleValueContainer() -> any SingleValueEncodingContainer { self }

  fileprivate func member(_ key: any CodingKey) -> FormNodeEncoder {
    let name = keepsKeys ? key.stringValue : options.keyStrategy.name(key.stringValue)
    return FormNodeEncoder(
      node: node.member(name), options: options, codingPath: codingPath + [key])
  }

  fileprivate func nextElement() -> FormNodeEncoder {
    let key = PathKey(intValue: node.elements?.count ?? 0)
    return FormNodeEncoder(
      node: node.appendElement(), options: options, codingPath: codingPath + [key])
  }

  private func error(_ problem: String) -> InvalidRequestError {
    FormField.error(DecodingExplanation.subject(codingPath), problem)
  }

  /// The field for a value that is not made of others.
  private func leaf(_ value: some Encodable) throws -> FormField.Value? {
    // A cast would also unwrap optionals and, on Apple platforms, bridge numbers to one another.
    func exactly<Leaf>(_: Leaf.Type) -> Leaf? {
      type(of: value) == Leaf.self ? value as? Leaf : nil
    }
    func number(_ text: String, isFinite: Bool) throws -> FormField.Value {
      guard isFinite else { throw error("is not a finite number") }
      return .text(text)
    }

    if let text = exactly(String.self) { return .text(text) }
    if let flag = exactly(Bool.self) {
      return .text(flag ? options.boolStrategy.trueText : options.boolStrategy.falseText)
    }
    if type(of: value) is any BinaryInteger.Type { return .text("\(value)") }
    if let real = exactly(Double.self) { return try number("\(real)", isFinite: real.isFinite) }
    if let real = exactly(Float.self) { return try number("\(real)", isFinite: real.isFinite) }
    if let real = exactly(Decimal.self) { return try number("\(real)", isFinite: real.isFinite) }
    if let url = exactly(URL.self) { return .text(url.absoluteString) }
    if let zone = exactly(TimeZone.self) { return .text(zone.identifier) }
    if let data = exactly(Data.self) { return .data(data) }
    if let file = exactly(FilePart.self) { return .file(file) }
    guard let date = exactly(Date.self) else { return nil }
    guard let text = try options.dateStrategy.text(date) else {
      throw error("is a date outside the range that its dateStrategy can write")
    }
    return .text(text)
  }
}

extension FormNodeEncoder: SingleValueEncodingContainer {
  func encodeNil() {}

  func encode<Value: Encodable>(_ value: Value) throws {
    guard codingPath.count <= Self.maxDepth else {
      throw error("is nested deeper than \(Self.maxDepth) levels")
    }
    if let leaf = try leaf(value) {
      node.value = leaf
      return
    }
    var encoder = self
    encoder.keepsKeys = Value.self is any UnorderedMembers.Type
    try value.encode(to: encoder)
    if encoder.keepsKeys { node.sortMembers() }
    if Value.self is any UnorderedElements.Type { node.sortElements() }
  }
}

private protocol UnorderedMembers {}
extension Dictionary: UnorderedMembers {}

private protocol UnorderedElements {}
extension Set: UnorderedElements {}

private struct PathKey: CodingKey {
  var stringValue: String
  var intValue: Int?

  init(stringValue: String) { self.stringValue = stringValue }
  init(intValue: Int) { (stringValue, self.intValue) = (String(intValue), intValue) }
}

private struct Keyed<Key: CodingKey>: KeyedEncodingContainerProtocol {
  let encoder: FormNodeEncoder

  var codingPath: [any CodingKey] { encoder.codingPath }

  func encodeNil(forKey key: Key) {}

  func encode<Value: Encodable>(_ value: Value, forKey key: Key) throws {
    try encoder.member(key).encode(value)
  }

  func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type, forKey key: Key)
    -> KeyedEncodingContainer<Nested>
  {
    encoder.member(key).container(keyedBy: type)
  }

  func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
    encoder.member(key).unkeyedContainer()
  }

  func superEncoder() -> any Encoder { encoder.member(PathKey(stringValue: "super")) }
  func superEncoder(forKey key: Key) -> any Encoder { encoder.member(key) }
}

private struct Unkeyed: UnkeyedEncodingContainer {
  let encoder: FormNodeEncoder

  var codingPath: [any CodingKey] { encoder.codingPath }
  var count: Int { encoder.node.elements?.count ?? 0 }

  func encodeNil() { _ = encoder.nextElement() }

  func encode<Value: Encodable>(_ value: Value) throws { try encoder.nextElement().encode(value) }

  func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type)
    -> KeyedEncodingContainer<Nested>
  {
    encoder.nextElement().container(keyedBy: type)
  }

  func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer {
    encoder.nextElement().unkeyedContainer()
  }

  func superEncoder() -> any Encoder { encoder.nextElement() }
}
