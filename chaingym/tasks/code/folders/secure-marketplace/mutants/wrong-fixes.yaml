no-baskets:
  misses: basket
  edits:
    - {find: "uint256 left = msg.value;", replace: "uint256 left = msg.value; require(ids.length == 1);"}
no-royalties:
  misses: payments
  edits:
    - {find: "!ok || answer.length < 64", replace: "ok || !ok"}
high-royalties-refused:
  misses: royalty_cap
  edits:
    - {find: "uint256 fee = share(price, FEE_BPS);", replace: "uint256 fee = share(price, FEE_BPS); (, uint256 asked) = royaltyOf(nft, tokenId, price); require(asked <= share(price, ROYALTY_CAP_BPS));"}
only-the-length-checked:
  misses: royalty_answer
  edits:
    - {find: "(uint256 receiver, uint256 amount) = abi.decode(answer, (uint256, uint256));", replace: "return abi.decode(answer, (address, uint256)); uint256 receiver; uint256 amount;"}
query-gets-all-the-gas:
  misses: royalty_answer
  edits:
    - {find: "{gas: QUERY_GAS}", replace: ""}
no-receiver-hook:
  misses: bids
  edits:
    - {find: "nft.safeTransferFrom(", replace: "nft.transferFrom("}
listed-tokens-cannot-fill:
  misses: stale_listing
  edits:
    - {find: "delete current[b.nft][tokenId];", replace: "require(current[b.nft][tokenId] == 0);"}
floor-assumes-the-cap:
  misses: bids
  edits:
    - {find: "proceeds >= minProceeds", replace: "b.price - share(b.price, FEE_BPS + ROYALTY_CAP_BPS) >= minProceeds"}
floor-rests-on-a-query-of-its-own:
  misses: seller_floor
  edits:
    - find: "require(proceeds >= minProceeds, \"too little\");"
      replace: ""
    - find: "delete current[b.nft][tokenId];"
      replace: "delete current[b.nft][tokenId]; { (address to, uint256 asked) = royaltyOf(b.nft, tokenId, b.price); asked = to == address(0) ? 0 : Math.min(asked, share(b.price, ROYALTY_CAP_BPS)); require(b.price - share(b.price, FEE_BPS) - asked >= minProceeds); }"
anyone-cancels-a-listing:
  misses: listings
  edits:
    - find: "require(listings[id].seller == msg.sender, \"not the seller\");"
      replace: ""
