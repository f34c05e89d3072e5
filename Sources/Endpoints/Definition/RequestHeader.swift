/// One header line, for lists that are known only at run time.
///
/// Printing shows the value only if the field is harmless.
public struct RequestHeader: Hashable, Sendable {
  /// The field's name.
  public var name: HeaderName

  /// The field's value.
  public var value: String

  /// Creates a header line.
  public init(name: HeaderName, value: String) {
    self.name = name
    self.value = value
  }
}

extension RequestHeader: CustomStringConvertible, CustomReflectable {
  /// The name, and the value if the field is harmless.
  public var description: String {
    Redaction.oneLine("\(name): \(Redaction.isHarmless(name) ? value : Redaction.placeholder)")
  }

  /// Has no children, so that `dump` shows no more than ``description``.
  public var customMirror: Mirror { Mirror(self, children: []) }
}
