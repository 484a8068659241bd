-- Between the game and ui/hud.html: the state goes in, and what the player asks for comes out.
local Hud = {}

Hud.fields = {
	duel = field.object({ doc = "The object with the turns, the rules and the arranging." }),
}

local LOG_LINES = 3

local function summary(side: string)
	local cards, health = turns.entities(side), 0
	for _, card in cards do
		health += math.max(turns.attribute(card, "health"), 0)
	end
	return { cards = #cards, health = health }
end

local function latest_notes()
	local lines = {}
	for _, entry in turns.log(24) do
		if entry.kind == "stage" then
			table.clear(lines)
		elseif entry.kind == "note" then
			table.insert(lines, entry.text)
		end
	end
	return table.move(lines, math.max(#lines - LOG_LINES + 1, 1), #lines, 1, {})
end

function Hud:start()
	self.is_choosing = true
end

function Hud:waiting_for_round(status)
	if status.round == 1 then
		local full = { one = summary("one").health, two = summary("two").health, boss = summary("boss").health }
		pages.set_state(self.object, "/full", full)
	end
end

function Hud:page_output(event)
	local arrange = self.duel:script("arrange")
	if event.pointer == "/mode" then
		self.duel.Turns.mode, self.is_choosing = event.value, false
		turns.restart()
	elseif event.value == "fill" and turns.status().state == "waiting_for_round" then
		arrange:fill()
	elseif event.value == "fight" and arrange:is_ready() then
		turns.start_round()
	elseif event.value == "again" then
		self.is_choosing = true
	elseif event.value == "pause" then
		scenes.push("scenes/pause.scene.json")
	end
end

-- Setting what is there already costs the page nothing.
function Hud:update()
	local status, arrange = turns.status(), self.duel:script("arrange")
	local screens = { waiting_for_round = "arrange", game_over = "over" }
	local card = arrange.held or arrange.pointed
	local function set(pointer: string, value)
		pages.set_state(self.object, pointer, value)
	end
	set("/screen", if self.is_choosing then "menu" else screens[status.state] or "battle")
	set("/mode", self.duel.Turns.mode)
	set("/round", status.round)
	set("/winner", status.winner)
	set("/sides", { one = summary("one"), two = summary("two"), boss = summary("boss") })
	set("/can_fill", arrange:can_fill())
	set("/can_fight", arrange:is_ready())
	set("/card", card and { name = card.name, text = card:script("card"):describe() })
	set("/log", latest_notes())
end

return Hud
