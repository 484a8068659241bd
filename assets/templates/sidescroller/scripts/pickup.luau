-- Tells every script when the player touches it. Its object needs a collider that is a trigger.
local Pickup = {}

Pickup.fields = {
	announces = field.text("coin", { doc = "The message that it sends." }),
	stays = field.boolean(false, { doc = "Whether it is still there afterwards." }),
}

function Pickup:trigger_enter(other)
	if other.exists and other.tag == "player" then
		messages.broadcast(self.announces)
		if not self.stays then
			self.object:destroy()
		end
	end
end

return Pickup
