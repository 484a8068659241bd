-- Between rounds, the mouse drags cards between the hand in the bottom view and the slots in the views above.
local Arrange = {}

local HALF_CARD = vector.create(2.5, 3.5, 0)

local function is_under(object, point): boolean
	local offset = point and vector.abs(point - object.world_position) / object.scale
	return offset ~= nil and offset.x < HALF_CARD.x and offset.y < HALF_CARD.y
end

local function cards_of(side: string)
	local cards = {}
	for _, object in turns.entities(side) do
		table.insert(cards, object:script("card"))
	end
	return cards
end

local function card_in(side: string, slot)
	for _, card in cards_of(side) do
		if card.slot == slot then
			return card
		end
	end
	return nil
end

function Arrange:start()
	-- From the front.
	self.slots = { one = game.find_tagged("slot one"), two = game.find_tagged("slot two") }
end

-- The cards of a side act in the order of their slots.
function Arrange:line_up(side: string)
	local place = 1
	for _, slot in self.slots[side] do
		local card = card_in(side, slot)
		if card then
			turns.join(card.object, side, place)
			place += 1
		end
	end
end

function Arrange:drop(card, point)
	local wanted = nil
	for _, slot in self.slots[card.side] do
		wanted = if is_under(slot, point) then slot else wanted
	end
	local other = wanted and card_in(card.side, wanted)
	if other then
		other:put_in(card.slot)
	end
	card:put_in(wanted)
	card.held_at = nil
	self:line_up(card.side)
end

-- Puts cards from the hands into the empty slots.
function Arrange:fill()
	for _, side in { "one", "two" } do
		for _, slot in self.slots[side] do
			local spare = not card_in(side, slot) and card_in(side, nil)
			if spare then
				spare:put_in(slot)
			end
		end
		self:line_up(side)
	end
end

function Arrange:can_fill(): boolean
	for _, side in { "one", "two" } do
		for _, slot in self.slots[side] do
			if card_in(side, nil) and not card_in(side, slot) then
				return true
			end
		end
	end
	return false
end

-- Whether each player who has cards has put one up.
function Arrange:is_ready(): boolean
	for _, side in { "one", "two" } do
		local first = cards_of(side)[1]
		if first and not first.slot then
			return false
		end
	end
	return self.held == nil
end

function Arrange:update()
	local point, is_waiting = screen.mouse(), turns.status().state == "waiting_for_round"
	self.pointed = nil
	for _, side in { "one", "two", "boss" } do
		for _, card in cards_of(side) do
			card.is_pointed_at = is_waiting and not self.held and is_under(card.object, point)
			self.pointed = if card.is_pointed_at then card.object else self.pointed
		end
	end
	if self.pointed and input.pressed("grab") and turns.side_of(self.pointed) ~= "boss" then
		self.held, self.grip = self.pointed, self.pointed.world_position - point
	end

	local card = self.held and self.held:script("card")
	if card and input.held("grab") then
		card.held_at = if point then point + self.grip else card.held_at
	elseif card then
		self:drop(card, point)
		self.held = nil
	end
end

return Arrange
