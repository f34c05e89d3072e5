/// The root of a definition's key paths, lent out with its type erased.
///
/// Erasing it keeps request building free of generic code, whose metadata look-ups would cost more
/// than the work. The generic types above guarantee that it is read as the type that was lent.
struct LentRoot {
  private let address: UnsafeRawPointer

  init(_ address: UnsafeRawPointer) { self.address = address }

  @inline(__always)
  fileprivate func stored<Value>(_ type: Value.Type, at offset: Int) -> Value {
    (address + offset).assumingMemoryBound(to: Value.self).pointee
  }
}

/// A function that reads a property, and that can be shared between tasks.
func reader<Root, Value>(_ path: any KeyPath<Root, Value> & Sendable)
  -> @Sendable (LentRoot) -> Value
{
  // A struct's stored property is read several times faster by its offset than by its key path.
  if let offset = MemoryLayout<Root>.offset(of: path) {
    return { $0.stored(Value.self, at: offset) }
  }
  return { $0.stored(Root.self, at: 0)[keyPath: path] }
}

/// Gives the texts of one value of a definition, by the shortest way for its type.
enum TextReader: Sendable {
  case constant(String)
  case storedString(offset: Int)
  case storedInt(offset: Int)
  case other(@Sendable (LentRoot, (String) throws -> Void) throws -> Void)

  init<Root, Value: ParameterValues>(path: any KeyPath<Root, Value> & Sendable) {
    let read = reader(path)
    self = Self.stored(path) ?? .other { try read($0).forEachParameterText($1) }
  }

  /// Gives exactly one text.
  init<Root, Value: ParameterValue>(single path: any KeyPath<Root, Value> & Sendable) {
    let read = reader(path)
    self = Self.stored(path) ?? .other { try $1(read($0).parameterText) }
  }

  init<Value: ParameterValues>(value: Value) {
    if Value.self == String.self, let text = value as? String {
      self = .constant(text)
    } else {
      self = .other { try value.forEachParameterText($1) }
    }
  }

  @inline(__always)
  func forEachText(in root: LentRoot, _ body: (String) throws -> Void) throws {
    switch self {
    case .constant(let text): try body(text)
    case .storedString(let offset): try body(root.stored(String.self, at: offset))
    case .storedInt(let offset): try body(Self.decimal(root.stored(Int.self, at: offset)))
    case .other(let read): try read(root, body)
    }
  }

  /// The standard library's conversion is generic, and several times slower.
  private static func decimal(_ number: Int) -> String {
    guard (0..<1_000_000_000).contains(number) else { return String(number) }
    var (count, limit) = (1, 10)
    while number >= limit { (count, limit) = (count + 1, limit * 10) }
    return String(unsafeUninitializedCapacity: count) { digits in
      var rest = number
      for place in (0..<count).reversed() {
        digits[place] = 0x30 + UInt8(rest % 10)
        rest /= 10
      }
      return count
    }
  }

  private static func stored<Root, Value>(_ path: KeyPath<Root, Value>) -> TextReader? {
    guard let offset = MemoryLayout<Root>.offset(of: path) else { return nil }
    if Value.self == String.self { return .storedString(offset: offset) }
    return Value.self == Int.self ? .storedInt(offset: offset) : nil
  }
}
