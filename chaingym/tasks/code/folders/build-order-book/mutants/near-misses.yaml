signature-checked-once:
  misses: signatures
  edits:
    - find: "require(SignatureChecker"
      replace: "require(sold > 0 || SignatureChecker"
memo-hashed-with-its-length:
  misses: signatures
  edits:
    - find: "keccak256(bytes(o.memo))"
      replace: "keccak256(abi.encode(o.memo))"
future-epochs-trade:
  misses: validity
  edits:
    - find: "order.epoch =="
      replace: "order.epoch >="
cancel-counts-as-filled:
  misses: validity
  edits:
    - find: "cancelled[hashOrder(order)] = true"
      replace: "filled[hashOrder(order)] = order.sellAmount"
each-fill-rounds-up:
  misses: fills
  edits:
    - find: "price(order, sold + trade.amount) - price(order, sold)"
      replace: "price(order, trade.amount)"
product-overflows:
  misses: fills
  edits:
    - find: "Math.mulDiv(sold, order.buyAmount, order.sellAmount, Math.Rounding.Ceil)"
      replace: "Math.ceilDiv(sold * order.buyAmount, order.sellAmount)"
half-the-pair-checked:
  misses: matching
  edits:
    - find: "require(first.order.buyToken == second.order.sellToken, \"another pair\");"
      replace: ""
payment-may-fail:
  misses: tokens
  edits:
    - find: "buyToken).safeTransferFrom"
      replace: "buyToken).trySafeTransferFrom"
v-may-be-0-or-1:
  misses: signatures
  edits:
    - find: "require(SignatureChecker.isValidSignatureNow(order.maker, digest, trade.signature)"
      replace: "bytes memory signature = trade.signature; if (signature.length == 65 && signature[64] < 0x02) signature[64] = bytes1(uint8(signature[64]) + 27); require(SignatureChecker.isValidSignatureNow(order.maker, digest, signature)"
a-key-signs-for-an-account-with-code:
  misses: signatures
  edits:
    - find: "require(SignatureChecker"
      replace: "(address key,,) = ECDSA.tryRecover(digest, trade.signature); require((key != address(0) && key == order.maker) || SignatureChecker"
    - find: "contract Exchange is"
      replace: "import {ECDSA} from \"@openzeppelin/contracts/utils/cryptography/ECDSA.sol\"; contract Exchange is"
a-silent-wallet-accepts:
  misses: signatures
  edits:
    - find: "require(SignatureChecker"
      replace: "(bool ok, bytes memory said) = order.maker.staticcall(hex\"1626ba7e\"); require((order.maker.code.length > 0 && ok && said.length == 0) || SignatureChecker"
matching-ignores-the-expiry:
  misses: validity
  edits:
    - find: "block.timestamp <= order.expiry &&"
      replace: "(msg.sig == this.matchOrders.selector || block.timestamp <= order.expiry) &&"
matching-ignores-the-epoch:
  misses: validity
  edits:
    - find: "order.epoch == epochOf[order.maker]"
      replace: "(msg.sig == this.matchOrders.selector || order.epoch == epochOf[order.maker])"
match-is-booked-after-paying:
  misses: tokens
  edits:
    - find: "calldata second) external nonReentrant"
      replace: "calldata second) external"
    - find: "deliver(first, second.order.maker, toSecond);"
      replace: "filled[hashOrder(first.order)] -= first.amount; deliver(first, second.order.maker, toSecond); filled[hashOrder(first.order)] += first.amount;"
