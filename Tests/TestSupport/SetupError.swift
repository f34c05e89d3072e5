/// Something that a test depends on could not be set up.
public struct SetupError: Error, CustomStringConvertible {
  public let description: String

  public init(_ description: String) { self.description = description }
}
