#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Decodes a `Value` while noting which type is asked for where, so that an error can name it.
///
/// Errors keep their case, because a model may catch one and try something else.
struct Traced<Value: Decodable>: Decodable {
  let value: Value

  init(from decoder: any Decoder) throws {
    guard leafTypes.contains(ObjectIdentifier(Value.self)) else {
      value = try Value(from: TracingDecoder(base: decoder))
      return
    }
    do {
      value = try decoder.singleValueContainer().decode(Value.self)
    } catch let error where !(error is DecodingError) {
      // JSONDecoder's private error, which would lose its place on the way out.
      throw DecodingProblem("is a value that \(Value.self) cannot hold")
        .error(at: decoder.codingPath)
    }
  }
}

/// The types that JSONDecoder reads itself, and not through their `init(from:)`.
private let leafTypes = Set(
  ([
    Bool.self, String.self, Double.self, Float.self, Decimal.self, Date.self, Data.self, URL.self,
    Int.self, Int8.self, Int16.self, Int32.self, Int64.self, Int128.self,
    UInt.self, UInt8.self, UInt16.self, UInt32.self, UInt64.self, UInt128.self,
  ] as [Any.Type]).map(ObjectIdentifier.init))

private struct TracingDecoder: Decoder {
  let base: any Decoder

  var codingPath: [any CodingKey] { base.codingPath }
  var userInfo: [CodingUserInfoKey: Any] { base.userInfo }

  func container<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
    KeyedDecodingContainer(Keyed(base: try base.container(keyedBy: type)))
  }

  func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
    Unkeyed(base: try base.unkeyedContainer())
  }

  func singleValueContainer() throws -> any SingleValueDecodingContainer {
    Single(base: try base.singleValueContainer())
  }
}

private struct Keyed<Key: CodingKey>: KeyedDecodingContainerProtocol {
  let base: KeyedDecodingContainer<Key>

  var codingPath: [any CodingKey] { base.codingPath }
  var allKeys: [Key] { base.allKeys }

  func contains(_ key: Key) -> Bool { base.contains(key) }
  func decodeNil(forKey key: Key) throws -> Bool { try base.decodeNil(forKey: key) }

  func decode<Value: Decodable>(_ type: Value.Type, forKey key: Key) throws -> Value {
    try require(key, as: type)
    return try base.decode(Traced<Value>.self, forKey: key).value
  }

  func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type, forKey key: Key) throws
    -> KeyedDecodingContainer<Nested>
  {
    try require(key, as: [String: Any].self)
    return KeyedDecodingContainer(
      Keyed<Nested>(base: try base.nestedContainer(keyedBy: type, forKey: key)))
  }

  func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
    try require(key, as: [Any].self)
    return Unkeyed(base: try base.nestedUnkeyedContainer(forKey: key))
  }

  func superDecoder() throws -> any Decoder { TracingDecoder(base: try base.superDecoder()) }

  func superDecoder(forKey key: Key) throws -> any Decoder {
    TracingDecoder(base: try base.superDecoder(forKey: key))
  }

  private func require(_ key: Key, as type: Any.Type) throws {
    if base.contains(key) { return }
    let problem = DecodingProblem("is missing; expected \(DecodingExplanation.name(of: type))")
    throw DecodingError.keyNotFound(
      key, .init(codingPath: codingPath, debugDescription: "", underlyingError: problem))
  }
}

private struct Unkeyed: UnkeyedDecodingContainer {
  var base: any UnkeyedDecodingContainer

  var codingPath: [any CodingKey] { base.codingPath }
  var count: Int? { base.count }
  var isAtEnd: Bool { base.isAtEnd }
  var currentIndex: Int { base.currentIndex }

  mutating func decodeNil() throws -> Bool { try base.decodeNil() }

  mutating func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
    try base.decode(Traced<Value>.self).value
  }

  mutating func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type) throws
    -> KeyedDecodingContainer<Nested>
  {
    KeyedDecodingContainer(Keyed(base: try base.nestedContainer(keyedBy: type)))
  }

  mutating func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer {
    Unkeyed(base: try base.nestedUnkeyedContainer())
  }

  mutating func superDecoder() throws -> any Decoder {
    TracingDecoder(base: try base.superDecoder())
  }
}

private struct Single: SingleValueDecodingContainer {
  let base: any SingleValueDecodingContainer

  var codingPath: [any CodingKey] { base.codingPath }

  func decodeNil() -> Bool { base.decodeNil() }

  func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
    try base.decode(Traced<Value>.self).value
  }
}
