// A plain encoder, which writes each word as its length and then its bytes without leading zeros.
{
    let end := 0
    for { let at := 0 } lt(at, calldatasize()) { at := add(at, 32) } {
        let word := calldataload(at)
        let length := 0
        for { let step := 32 } step { step := shr(1, step) } {
            if shr(mul(8, sub(add(length, step), 1)), word) { length := add(length, step) }
        }
        mstore8(end, length)
        mstore(add(end, 1), shl(sub(256, mul(8, length)), word))
        end := add(end, add(1, length))
    }
    return(0, end)
}
