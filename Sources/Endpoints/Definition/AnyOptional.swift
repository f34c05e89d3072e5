/// Lets generic code see that a type is an optional.
protocol AnyOptional {
  static var nothing: Self { get }
  var isNil: Bool { get }
}

extension Optional: AnyOptional {
  static var nothing: Self { nil }
  var isNil: Bool { self == nil }
}
